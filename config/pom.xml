<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.firn</groupId>
    <artifactId>firn</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>firn-config</artifactId>
  <description>Typed settings from YAML, environment and flags.</description>

  <dependencies>
    <dependency>
      <groupId>io.firn</groupId>
      <artifactId>firn-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-text</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.dataformat</groupId>
      <artifactId>jackson-dataformat-yaml</artifactId>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <!-- The annotated example is also the source of the defaults. -->
      <resource>
        <directory>${project.basedir}</directory>
        <targetPath>io/firn/config</targetPath>
        <includes>
          <include>firn.example.yaml</include>
        </includes>
      </resource>
    </resources>
  </build>
</project>
