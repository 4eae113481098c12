package org.junit.runner.notification;

public interface RunNotifier { }
