<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.bogorvm</groupId>
    <artifactId>bogorvm-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>bogorvm-junit</artifactId>
  <description>@ModelCheck for JUnit 5 and 6</description>

  <dependencies>
    <dependency>
      <groupId>org.bogorvm</groupId>
      <artifactId>bogorvm-launcher</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.grack</groupId>
      <artifactId>nanojson</artifactId>
      <version>1.10</version>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-api</artifactId>
      <version>${junit.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
