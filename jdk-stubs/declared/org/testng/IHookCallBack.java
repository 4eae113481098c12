package org.testng;

public interface IHookCallBack { }
