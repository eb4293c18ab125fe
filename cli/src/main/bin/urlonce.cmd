@echo off
rem Starts urlonce on Windows, with the JVM flags of the script beside it. UNTESTED.
setlocal
set "JAVA_TOOL_OPTIONS="
set "_JAVA_OPTIONS="
set "JDK_JAVA_OPTIONS="
set "home=%~dp0.."
set "java=java"
if defined JAVA_HOME set "java=%JAVA_HOME%\bin\java"
if exist "%home%\runtime\bin\java.exe" set "java=%home%\runtime\bin\java"
"%java%" -XX:+IgnoreUnrecognizedVMOptions -XX:+UseSerialGC -Xmn4m -Xms256m -XX:MaxRAMPercentage=90 ^
  -XX:MinRAMPercentage=90 -XX:PretenureSizeThreshold=32k -XX:MarkSweepAlwaysCompactCount=1 ^
  -Dsun.misc.unsafe.memory.access=allow -XX:CICompilerCount=2 -XX:InlineSmallCode=600 -XX:-UsePerfData -XX:+DisplayVMOutputToStderr -Xlog:disable %URLONCE_JAVA_OPTS% ^
  "-Durlonce.launcher=%~f0" "-Durlonce.cache=%LOCALAPPDATA%\urlonce" "-Durlonce.spark=%home%\lib\spark" ^
  -jar "%home%\lib\urlonce.jar" %*
exit /b %errorlevel%
