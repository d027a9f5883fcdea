<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.baton</groupId>
    <artifactId>baton-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>baton-bom</artifactId>
  <packaging>pom</packaging>
  <description>The versions of Baton's own modules, and of nothing else</description>

  <properties>
    <unpublished>false</unpublished>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.baton</groupId>
        <artifactId>baton-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.baton</groupId>
        <artifactId>baton-redisson</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.baton</groupId>
        <artifactId>baton-spring-boot-starter</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.baton</groupId>
        <artifactId>baton-test</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>flatten-maven-plugin</artifactId>
        <configuration>
          <pomElements>
            <dependencyManagement>interpolate</dependencyManagement>
            <dependencies>remove</dependencies>
          </pomElements>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
