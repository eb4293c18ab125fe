<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.urlonce</groupId>
    <artifactId>urlonce-parent</artifactId>
    <version>0.4.0</version>
  </parent>

  <artifactId>urlonce-server</artifactId>
  <name>urlonce server</name>

  <dependencies>
    <dependency>
      <groupId>org.urlonce</groupId>
      <artifactId>urlonce-store</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
