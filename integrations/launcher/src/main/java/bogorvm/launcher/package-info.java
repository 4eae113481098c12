/** What the JUnit extension and the plugins share. It is not an API, and changes with them. */
package bogorvm.launcher;
