set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_AUTOMOC ON)
# moc reads nothing that another target makes, so a library need not wait for those below it.
set(CMAKE_AUTOGEN_ORIGIN_DEPENDS OFF)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 24)
if(CMAKE_UNITY_BUILD)
    # GCC takes each included source for a header.
    add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endif()

include_directories(${PROJECT_SOURCE_DIR})
add_compile_definitions(QT_NO_CAST_FROM_ASCII QT_NO_CAST_TO_ASCII QT_NO_FOREACH QT_NO_URL_CAST_FROM_STRING)
# Designated initialisers leave fields at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wpedantic -Wnon-virtual-dtor -Wno-missing-field-initializers)

if(MINGW)
    # Windows 10. libcurl's and libssh's headers include <windows.h>, so every library needs the last two.
    add_compile_definitions(_WIN32_WINNT=0x0A00 NOMINMAX WIN32_LEAN_AND_MEAN)
    # A file with many templates has more sections than an ordinary object can hold.
    add_compile_options(-Wa,-mbig-obj)
endif()

# A newer compiler's new warning should not stop a user's build.
if(LINUX AND CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12\\.")
    set(CMAKE_COMPILE_WARNING_AS_ERROR ON)
endif()

find_program(CCACHE_PROGRAM ccache)
if(CCACHE_PROGRAM AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    # Without this sloppiness ccache skips every file that uses a precompiled header.
    set(CMAKE_CXX_COMPILER_LAUNCHER
        ${CMAKE_COMMAND} -E env CCACHE_SLOPPINESS=pch_defines,time_macros CCACHE_DEPEND=1 ${CCACHE_PROGRAM})
endif()

find_program(MOLD_PROGRAM mold)
if(MOLD_PROGRAM AND LINUX)
    add_link_options(-fuse-ld=mold)
endif()

# Clang would instantiate nlohmann_json's serializers before base/json.h has specialised them.
set(CMAKE_PCH_INSTANTIATE_TEMPLATES OFF)

set(GPUPERCH_CORE_HEADERS
    <QCoreApplication> <QDateTime> <QHash> <QObject> <QRegularExpression>
    <QTimer> <QUrl> <algorithm> <functional> <memory> <nlohmann/json.hpp> <optional> <tl/expected.hpp>)
