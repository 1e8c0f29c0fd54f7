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

  <artifactId>firn-maintenance</artifactId>
  <description>Merging and reclustering partitions, and collecting garbage.</description>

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
      <groupId>com.github.luben</groupId>
      <artifactId>zstd-jni</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.failsafe</groupId>
      <artifactId>failsafe</artifactId>
    </dependency>
    <dependency>
      <groupId>io.firn</groupId>
      <artifactId>firn-ingest</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
