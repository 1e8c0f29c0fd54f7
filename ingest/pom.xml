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

  <artifactId>firn-ingest</artifactId>
  <description>Sources, batching, back-pressure and rejects.</description>

  <properties>
    <firn.forks>3</firn.forks>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.firn</groupId>
      <artifactId>firn-partition-writer</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.firn</groupId>
      <artifactId>firn-partition-reader</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.failsafe</groupId>
      <artifactId>failsafe</artifactId>
    </dependency>
  </dependencies>
</project>
