@echo off
rem Runs `blackjack run`, or `blackjack` with the arguments given, from this folder. Installs it first if need be.
setlocal EnableExtensions DisableDelayedExpansion
rem The database and .env are looked for in the working folder, which a shortcut may have put anywhere.
cd /d "%~dp0"
if not "%errorlevel%"=="0" goto not_local
if not exist pyproject.toml goto not_unpacked

rem The stamp names the folder too: a virtual environment does not survive a move.
set "stamp=import os, sys; from pathlib import Path; stamp = Path('.venv/installed-by-start'); wanted = os.fsencode(Path().resolve()) + Path('pyproject.toml').read_bytes()"
if not exist .venv\Scripts\python.exe goto install
.venv\Scripts\python.exe -c "%stamp%; sys.exit(stamp.read_bytes() != wanted)" >nul 2>&1
if "%errorlevel%"=="0" goto run

:install
rem Only a real Python answers 42: the Microsoft Store's stub is called python too.
rem Each runs in a cmd of its own, because pyenv's python is a batch file, which would end this one.
set "check=import sys; sys.exit(42 if sys.version_info >= (3, 11) else 1)"
set "python=py -3"
cmd /d /c %python% -c "%check%" >nul 2>&1
if "%errorlevel%"=="42" goto found
set "python=python"
cmd /d /c %python% -c "%check%" >nul 2>&1
if "%errorlevel%"=="42" goto found
echo Python 3.11 or later was not found. Install it from https://www.python.org/downloads/ and try again. 1>&2
goto failed

:found
echo Installing into .venv; this happens once, and takes a minute or two. 1>&2
if exist .venv\installed-by-start del .venv\installed-by-start
cmd /d /c %python% -m venv .venv
if not "%errorlevel%"=="0" goto not_installed
.venv\Scripts\python.exe -m pip install --quiet --disable-pip-version-check --no-compile --editable .
if not "%errorlevel%"=="0" goto not_installed
.venv\Scripts\python.exe -c "%stamp%; stamp.write_bytes(wanted)"

:run
set "default="
if "%~1"=="" set "default=run"
.venv\Scripts\python.exe -m bot %default% %*
set "status=%errorlevel%"
if not "%status%"=="0" pause
exit /b %status%

:not_unpacked
echo The rest of the bot is not beside start.bat. Extract the whole ZIP file, then run the start.bat in that folder. 1>&2
goto failed

:not_local
echo The bot cannot run from a network share. Move its folder to a disk of this computer. 1>&2
goto failed

:not_installed
echo The install failed, for the reason above. Check the internet connection, or delete .venv, and try again. 1>&2

:failed
pause
exit /b 1
