<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.urlonce</groupId>
    <artifactId>urlonce-parent</artifactId>
    <version>0.4.0</version>
  </parent>

  <artifactId>urlonce-regex</artifactId>
  <name>urlonce regex</name>

  <dependencies>
    <!-- It goes into this module's jar, with its byte slices. -->
    <dependency>
      <groupId>io.trino</groupId>
      <artifactId>trino-re2j</artifactId>
      <version>1.7</version>
      <optional>true</optional>
      <exclusions>
        <exclusion>
          <groupId>org.openjdk.jol</groupId>
          <artifactId>jol-core</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <!-- The compiler warns unless it finds the annotations of the slices. -->
    <dependency>
      <groupId>com.github.spotbugs</groupId>
      <artifactId>spotbugs-annotations</artifactId>
      <version>4.8.6</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <!--
    The library and our stand-in for JOL are renamed, so that a program may have the real ones too.
    The jar is made right after compiling, since the core needs it even for "mvn test".
  -->
  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <id>default-jar</id>
            <phase>process-classes</phase>
            <configuration>
              <!-- Else a second build would shade the shaded jar. -->
              <forceCreation>true</forceCreation>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <phase>process-classes</phase>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <artifactSet>
                <includes>
                  <include>io.trino:trino-re2j</include>
                  <include>io.airlift:slice</include>
                </includes>
              </artifactSet>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                    <exclude>META-INF/maven/**</exclude>
                  </excludes>
                </filter>
              </filters>
              <relocations>
                <relocation>
                  <pattern>io.trino.re2j</pattern>
                  <shadedPattern>org.urlonce.regex.shaded.re2j</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>io.airlift.slice</pattern>
                  <shadedPattern>org.urlonce.regex.shaded.slice</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.openjdk.jol</pattern>
                  <shadedPattern>org.urlonce.regex.shaded.jol</shadedPattern>
                </relocation>
              </relocations>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <manifestEntries>
                    <Automatic-Module-Name>org.urlonce.regex</Automatic-Module-Name>
                  </manifestEntries>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
