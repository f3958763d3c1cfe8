# Runs at installation, and puts beside the programs what they need from MSYS2.
# install/windows.cmake sets `binaries`, `toolchain` and `windeployqt`.
set(prefix "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}")

# Of Qt's database drivers only SQLite's is used, and the others would bring their clients' libraries.
execute_process(COMMAND ${windeployqt} --dir bin --no-translations ${binaries}
    WORKING_DIRECTORY ${prefix} COMMAND_ERROR_IS_FATAL ANY)
file(GLOB drivers ${prefix}/bin/sqldrivers/*.dll)
list(FILTER drivers EXCLUDE REGEX "qsqlite\\.dll$")
if(drivers)
    file(REMOVE ${drivers})
endif()

# windeployqt copies only Qt's own libraries.
file(GLOB_RECURSE installed ${prefix}/*.exe ${prefix}/*.dll)
file(GET_RUNTIME_DEPENDENCIES MODULES ${installed}
    DIRECTORIES ${toolchain}
    PRE_EXCLUDE_REGEXES "^(api|ext)-ms-" "^[Qq]t6"
    POST_EXCLUDE_REGEXES "[/\\\\][Ww][Ii][Nn][Dd][Oo][Ww][Ss][/\\\\][Ss]ystem32[/\\\\]"
    CONFLICTING_DEPENDENCIES_PREFIX already_copied
    RESOLVED_DEPENDENCIES_VAR libraries)
file(COPY ${libraries} DESTINATION ${prefix}/bin)

# MSYS2's libcurl looks for the public authorities here, starting from its own folder.
file(COPY ${toolchain}/../etc/ssl/certs/ca-bundle.crt DESTINATION ${prefix}/etc/ssl/certs)
