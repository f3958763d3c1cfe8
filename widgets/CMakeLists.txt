find_library(VTERM_LIBRARY vterm REQUIRED)

add_library(gpuperch_widgets STATIC)
gpuperch_add_sources(gpuperch_widgets .)
target_link_libraries(gpuperch_widgets
    PUBLIC gpuperch_models gpuperch_platform_desktop Qt6::Widgets PRIVATE Qt6::Svg ${VTERM_LIBRARY})
target_precompile_headers(gpuperch_widgets PRIVATE
    ${GPUPERCH_CORE_HEADERS} <QBoxLayout> <QComboBox> <QDialog> <QLabel> <QLineEdit> <QPushButton>)

include(${PROJECT_SOURCE_DIR}/resources/icons.cmake)
gpuperch_add_icons(gpuperch_widgets muted "#7b8496"
    arrow-clockwise box-arrow-up-right check-lg chevron-down chevron-right chevron-up clipboard folder2 gear plus-lg three-dots x-lg
    bar-chart bell clock-history gpu-card graph-down hdd hdd-rack hourglass-split list-task mortarboard search table)
gpuperch_add_icons(gpuperch_widgets white "#ffffff" check-lg plus-lg)
gpuperch_add_icons(gpuperch_widgets accent "#3b6ef0" gpu-card)
qt_add_resources(gpuperch_widgets theme
    PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${PROJECT_SOURCE_DIR}/resources/theme.qss)
