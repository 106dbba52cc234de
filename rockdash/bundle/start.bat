@echo off
setlocal
title rockdash
if not exist "%~dp0python\python.exe" (
  echo Unpack the whole zip first: right-click it, and choose Extract All.
  pause
  exit /b 1
)
rem Any other Python on this computer must not mix with this one.
set PYTHONHOME=
set PYTHONPATH=
set PYTHONNOUSERSITE=1
set "PATH=%~dp0python;%~dp0python\Library\bin;%PATH%"
if "%~1"=="" echo Starting rockdash. The first start takes a minute.
"%~dp0python\python.exe" -P -m rockdash %*
if not errorlevel 1 exit /b 0
if "%~1"=="" pause
exit /b 1
