# The headers here say what is needed of an operating system. A folder named after each system implements them.
add_library(gpuperch_platform STATIC interrupts.h terminal.h)
gpuperch_add_sources(gpuperch_platform linux)
target_link_libraries(gpuperch_platform PUBLIC gpuperch_base)

# Apart, so that the command line links no GUI library.
add_library(gpuperch_platform_desktop STATIC)
gpuperch_add_sources(gpuperch_platform_desktop desktop)
target_link_libraries(gpuperch_platform_desktop PUBLIC gpuperch_base PRIVATE Qt6::DBus Qt6::Gui)
