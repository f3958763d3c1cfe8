# The only code that links Qt WebEngine. It uses none of the program's libraries; see widgets/boards/webpage.h.
add_library(gpuperch_webengine MODULE)
gpuperch_add_sources(gpuperch_webengine .)
target_link_libraries(gpuperch_webengine PRIVATE Qt6::WebEngineWidgets)
set_target_properties(gpuperch_webengine PROPERTIES
    PREFIX "" OUTPUT_NAME webengine LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/gpuperch)
