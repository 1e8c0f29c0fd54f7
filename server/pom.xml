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

  <artifactId>firn-server</artifactId>
  <description>HTTP APIs, command line and wiring.</description>

  <dependencies>
    <dependency>
      <groupId>io.firn</groupId>
      <artifactId>firn-ingest</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.firn</groupId>
      <artifactId>firn-query</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.firn</groupId>
      <artifactId>firn-maintenance</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.firn</groupId>
      <artifactId>firn-pipes</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.vertx</groupId>
      <artifactId>vertx-web</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jline</groupId>
      <artifactId>jline-terminal</artifactId>
    </dependency>
    <dependency>
      <groupId>commons-io</groupId>
      <artifactId>commons-io</artifactId>
    </dependency>
    <dependency>
      <groupId>ch.qos.logback</groupId>
      <artifactId>logback-classic</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>io.firn</groupId>
      <artifactId>firn-testing</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
