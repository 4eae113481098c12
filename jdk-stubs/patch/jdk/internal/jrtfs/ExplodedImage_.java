package patch.jdk.internal.jrtfs;

import bogorvm.runtime.ModuleImage;
import patch.jdk.internal.jimage.ImageReader_.Node;

/** Only a class of this package can stand for the image, so this one is put to that use. */
public final class ExplodedImage_ extends SystemImage_ {
    private ExplodedImage_() { }

    public Node findNode(String path) {
        return ModuleImage.find(path);
    }

    public byte[] getResource(Node file) {
        return ((ModuleImage) file).content();
    }

    public void close() { }
}
