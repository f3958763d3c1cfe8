# What both programs share: the only code that knows which back ends exist.
add_library(gpuperch_app STATIC
    backends.cpp backends.h
    catalog.cpp catalog.h
    democluster.cpp democluster.h
    globaloptions.cpp globaloptions.h
)
list(TRANSFORM GPUPERCH_BACKENDS PREPEND gpuperch_ OUTPUT_VARIABLE backend_libraries)
target_link_libraries(gpuperch_app PUBLIC ${backend_libraries})
target_compile_definitions(gpuperch_app PRIVATE GPUPERCH_VERSION="${PROJECT_VERSION}")

add_executable(gpuperch)
gpuperch_add_sources(gpuperch cli)
target_link_libraries(gpuperch PRIVATE gpuperch_app)
target_precompile_headers(gpuperch PRIVATE ${GPUPERCH_CORE_HEADERS} <QCommandLineParser>)

add_custom_target(programs DEPENDS gpuperch)

if(GPUPERCH_DESKTOP)
    add_executable(gpuperch-desktop desktop/main.cpp)
    target_link_libraries(gpuperch-desktop PRIVATE gpuperch_app gpuperch_widgets)
    add_dependencies(programs gpuperch-desktop)
endif()
if(GPUPERCH_WEBENGINE)
    add_dependencies(gpuperch-desktop gpuperch_webengine)
endif()

# The programs find the demo at ../share/gpuperch/demo, as they would when installed.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/gpuperch)
if(LINUX)
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/packaging/demo ${PROJECT_BINARY_DIR}/share/gpuperch/demo SYMBOLIC)
endif()
