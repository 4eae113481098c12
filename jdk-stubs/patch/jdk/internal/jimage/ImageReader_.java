package patch.jdk.internal.jimage;

import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;

public final class ImageReader_ {
    private ImageReader_() { }

    public abstract static class Node {
        protected Node(String name, BasicFileAttributes attributes) { }

        public final native String getName();

        public final native BasicFileAttributes getFileAttributes();

        public native boolean isDirectory();

        public native boolean isResource();

        public native long size();

        public native List<Node> getChildren();
    }
}
