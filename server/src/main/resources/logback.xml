<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <!-- Messages quote users' names and values, which must not start a line of their own. -->
      <pattern>%d{yyyy-MM-dd'T'HH:mm:ss.SSSX,UTC} %-5level %logger{0}: %replace(%msg){'\p{Cntrl}', ' '}%n</pattern>
    </encoder>
  </appender>
  <logger name="io.firn" level="${FIRN_LOG:-INFO}"/>
  <!-- Its clients log every retry, and may quote secrets. Pipes report their failures themselves. -->
  <logger name="org.apache.kafka" level="OFF"/>
  <root level="WARN">
    <appender-ref ref="console"/>
  </root>
</configuration>
