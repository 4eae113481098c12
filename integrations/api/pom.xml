<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.bogorvm</groupId>
    <artifactId>bogorvm-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>bogorvm-api</artifactId>
  <description>Verify, for drivers</description>

  <properties>
    <maven.compiler.release>8</maven.compiler.release>
  </properties>

  <build>
    <sourceDirectory>../../api</sourceDirectory>
  </build>
</project>
