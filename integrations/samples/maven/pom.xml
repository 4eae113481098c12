<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>example</groupId>
  <artifactId>bank</artifactId>
  <version>1</version>
  <packaging>pom</packaging>

  <modules>
    <module>accounts</module>
    <module>payments</module>
  </modules>

  <properties>
    <maven.compiler.source>17</maven.compiler.source>
    <maven.compiler.target>17</maven.compiler.target>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.5.4</version>
      </plugin>
      <plugin>
        <groupId>org.bogorvm</groupId>
        <artifactId>bogorvm-maven-plugin</artifactId>
        <version>0.1.0</version>
        <configuration>
          <timeLimit>30s</timeLimit>
          <!-- These tests have no annotation, so only this plugin checks them. -->
          <tests>
            <test>*ConcurrencyTest</test>
          </tests>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>prepare</goal>
              <goal>check</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
