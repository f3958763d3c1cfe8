# The headers here say what is needed of an operating system, and the folders implement them (docs/ports.md).
set(folders portable posix linux)
set(desktop_folders desktop/freedesktop)
set(desktop_libraries Qt6::DBus)

add_library(gpuperch_platform STATIC interrupts.h terminal.h)
gpuperch_add_sources(gpuperch_platform ${folders})
target_link_libraries(gpuperch_platform PUBLIC gpuperch_base)

# Apart, so that the command line links no GUI library.
add_library(gpuperch_platform_desktop STATIC desktop/desktopnotifications.h)
gpuperch_add_sources(gpuperch_platform_desktop ${desktop_folders})
target_link_libraries(gpuperch_platform_desktop PUBLIC gpuperch_base PRIVATE Qt6::Gui ${desktop_libraries})
