package bogorvm.runtime;

import patch.jdk.internal.misc.VM_;

/** A pool of buffers that the management beans list, and in which nothing is counted. */
public final class MappedBuffers implements VM_.BufferPool {
    private final String name;

    public MappedBuffers(String name) {
        this.name = name;
    }

    @Override
    public String getName() {
        return name;
    }

    @Override
    public long getCount() {
        return Management.unmeasured();
    }

    @Override
    public long getTotalCapacity() {
        return Management.unmeasured();
    }

    @Override
    public long getMemoryUsed() {
        return Management.unmeasured();
    }
}
