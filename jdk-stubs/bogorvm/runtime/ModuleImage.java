package bogorvm.runtime;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import patch.jdk.internal.jimage.ImageReader_.Node;

/** A file or folder of the {@code jrt:} file system. Each is made afresh, so looking at the JDK changes no state. */
public final class ModuleImage extends Node {
    private static final String MODULES = "/modules";

    private ModuleImage(String path, BasicFileAttributes times) {
        super(path, times);
    }

    /** Of the folder {@code MODULE/PATH/}, or for the empty string the modules. */
    private static native String[] namesIn(String folder);

    /** Null unless {@code MODULE/PATH} is a file. */
    private static native byte[] read(String path);

    /** Null if there is nothing at this absolute path. */
    public static Node find(String path) {
        if (path.equals("/packages") || path.startsWith("/packages/")) {
            throw VM.refuse("the folder jrt:/packages has no model");
        }
        try {
            ModuleImage found = new ModuleImage(path, Files.readAttributes(Path.of("/"), BasicFileAttributes.class));
            boolean isInModule = path.startsWith(MODULES + "/") && (found.content() != null || found.names().length > 0);
            return isInModule || path.equals("/") || path.equals(MODULES) ? found : null;
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }

    public byte[] content() {
        return getName().startsWith(MODULES + "/") ? read(getName().substring(MODULES.length() + 1)) : null;
    }

    private String[] names() {
        return getName().equals("/")
                ? new String[] {"modules", "packages"} : namesIn((getName() + "/").substring(MODULES.length() + 1));
    }

    @Override
    public boolean isDirectory() {
        return !isResource();
    }

    @Override
    public boolean isResource() {
        return content() != null;
    }

    @Override
    public long size() {
        return isResource() ? content().length : 0;
    }

    @Override
    public List<Node> getChildren() {
        List<Node> children = new ArrayList<>();
        for (String name : names()) {
            children.add(new ModuleImage((getName().equals("/") ? "" : getName()) + "/" + name, getFileAttributes()));
        }
        return children;
    }
}
