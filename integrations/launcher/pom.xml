<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.bogorvm</groupId>
    <artifactId>bogorvm-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>bogorvm-launcher</artifactId>
  <description>Starts bogorvm for the JUnit extension and the plugins</description>

  <dependencies>
    <!-- integrations/install writes this pom, which lists a jar for each platform that it has a binary of. -->
    <dependency>
      <groupId>org.bogorvm</groupId>
      <artifactId>bogorvm-binaries</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>runtime</scope>
    </dependency>
  </dependencies>
</project>
