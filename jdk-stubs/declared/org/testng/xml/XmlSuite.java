package org.testng.xml;

public class XmlSuite { }
