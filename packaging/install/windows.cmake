# A ZIP file that runs wherever it is unpacked. bin/ holds both programs and the libraries that they use.
foreach(program gpuperch gpuperch-desktop)
    target_sources(${program} PRIVATE ${PROJECT_SOURCE_DIR}/packaging/windows/gpuperch.rc)
endforeach()
# Without this the window would open a console too.
set_target_properties(gpuperch-desktop PROPERTIES WIN32_EXECUTABLE ON)

install(TARGETS gpuperch gpuperch-desktop DESTINATION bin)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION share/doc/gpuperch)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/NOTICE.md DESTINATION share/doc/gpuperch)

set(binaries bin/gpuperch.exe bin/gpuperch-desktop.exe)
if(TARGET gpuperch_webengine)
    install(TARGETS gpuperch_webengine DESTINATION lib/gpuperch)
    list(APPEND binaries lib/gpuperch/$<TARGET_FILE_NAME:gpuperch_webengine>)
endif()

cmake_path(GET CMAKE_CXX_COMPILER PARENT_PATH toolchain)
install(CODE "
    set(binaries ${binaries})
    set(toolchain \"${toolchain}\")
    set(windeployqt \"$<TARGET_FILE:Qt6::windeployqt>\")")
install(SCRIPT ../windows/deploy.cmake)

set(CPACK_GENERATOR ZIP)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_FILE_NAME gpuperch-${PROJECT_VERSION}-windows-x86_64)
include(CPack)
