package org.junit.runner.manipulation;

public class Filter { }
