add_library(gpuperch_widgets STATIC
    board/boardspage.cpp board/boardspage.h
    board/boardtab.cpp board/boardtab.h
    board/boardview.cpp board/boardview.h
    board/linktab.cpp board/linktab.h
    board/pipelinedialog.cpp board/pipelinedialog.h
    board/stagelist.cpp board/stagelist.h
    jobs/jobactions.cpp jobs/jobactions.h
    jobs/joboverview.cpp jobs/joboverview.h
    jobs/jobspage.cpp jobs/jobspage.h
    jobs/jobtable.cpp jobs/jobtable.h
    jobs/logdirdialog.cpp jobs/logdirdialog.h
    look/celldelegate.cpp look/celldelegate.h
    look/controls.cpp look/controls.h
    look/formdialog.cpp look/formdialog.h
    look/notice.cpp look/notice.h
    look/placeholder.cpp look/placeholder.h
    look/rowtable.cpp look/rowtable.h
    look/theme.cpp look/theme.h
    look/toggle.cpp look/toggle.h
    volumes/filesdialog.cpp volumes/filesdialog.h
    volumes/volumespage.cpp volumes/volumespage.h
    window/clusterpicker.cpp window/clusterpicker.h
    window/importdialog.cpp window/importdialog.h
    window/listpage.cpp window/listpage.h
    window/mainwindow.cpp window/mainwindow.h
    window/sidebar.cpp window/sidebar.h
    window/welcomepage.cpp window/welcomepage.h
    window/worktabs.cpp window/worktabs.h
    wizard/bindings.cpp wizard/bindings.h
    wizard/formpage.cpp wizard/formpage.h
    wizard/listeditor.cpp wizard/listeditor.h
    wizard/newjobwizard.cpp wizard/newjobwizard.h
    wizard/pages.cpp wizard/pages.h
    wizard/problemview.cpp wizard/problemview.h
    wizard/summary.cpp wizard/summary.h
    wizard/volumeeditor.cpp wizard/volumeeditor.h
)
target_link_libraries(gpuperch_widgets PUBLIC gpuperch_models Qt6::Widgets PRIVATE Qt6::Svg Qt6::WebEngineWidgets)
target_precompile_headers(gpuperch_widgets PRIVATE
    ${GPUPERCH_CORE_HEADERS} <QBoxLayout> <QComboBox> <QDialog> <QLabel> <QLineEdit> <QPushButton> <tl/expected.hpp>)

include(${PROJECT_SOURCE_DIR}/resources/icons.cmake)
gpuperch_add_icons(gpuperch_widgets muted "#7b8496"
    arrow-clockwise box-arrow-up-right check-lg chevron-down chevron-right chevron-up clipboard folder2 gear plus-lg
    x-lg)
gpuperch_add_icons(gpuperch_widgets white "#ffffff" check-lg plus-lg)
gpuperch_add_icons(gpuperch_widgets accent "#3b6ef0" gpu-card)
qt_add_resources(gpuperch_widgets theme
    PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${PROJECT_SOURCE_DIR}/resources/theme.qss)
