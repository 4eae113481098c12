package patch.sun.nio.ch;

abstract class NativeDispatcher_ { }
