package org.testng.annotations;

public @interface Test {
    String[] dependsOnMethods();

    String[] dependsOnGroups();

    String[] groups();
}
