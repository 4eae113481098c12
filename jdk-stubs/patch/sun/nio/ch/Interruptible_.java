package patch.sun.nio.ch;

public interface Interruptible_ { }
