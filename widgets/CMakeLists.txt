add_library(gpuperch_widgets STATIC
    board/boardspage.cpp board/boardspage.h
    board/boardtab.cpp board/boardtab.h
    board/boardview.cpp board/boardview.h
    board/guardedpage.cpp board/guardedpage.h
    board/linktab.cpp board/linktab.h
    board/pageproxy.cpp board/pageproxy.h
    board/pipelinedialog.cpp board/pipelinedialog.h
    board/porttab.cpp board/porttab.h
    board/stagelist.cpp board/stagelist.h
    console/ansipalette.cpp console/ansipalette.h
    console/gridfont.cpp console/gridfont.h
    console/gridrow.cpp console/gridrow.h
    console/gridview.cpp console/gridview.h
    console/logdownload.cpp console/logdownload.h
    console/logsavebutton.cpp console/logsavebutton.h
    console/logsearchbox.cpp console/logsearchbox.h
    console/logstab.cpp console/logstab.h
    console/logview.cpp console/logview.h
    console/podchoice.cpp console/podchoice.h
    console/shellsession.cpp console/shellsession.h
    console/shelltab.cpp console/shelltab.h
    console/statusline.cpp console/statusline.h
    console/terminalguard.cpp console/terminalguard.h
    console/terminalkeys.cpp console/terminalkeys.h
    console/terminalscreen.cpp console/terminalscreen.h
    console/terminalview.cpp console/terminalview.h
    gpus/cellpainter.cpp gpus/cellpainter.h
    gpus/fleetfigures.cpp gpus/fleetfigures.h
    gpus/fleetmap.cpp gpus/fleetmap.h
    gpus/gpuspage.cpp gpus/gpuspage.h
    gpus/idlelist.cpp gpus/idlelist.h
    gpus/sharebars.cpp gpus/sharebars.h
    gpus/usagereportbutton.cpp gpus/usagereportbutton.h
    gpus/usechart.cpp gpus/usechart.h
    history/desktopnotifications.h
    history/freedesktopnotifications.cpp
    history/historypage.cpp history/historypage.h
    history/notifier.cpp history/notifier.h
    jobs/eventstab.cpp jobs/eventstab.h
    jobs/jobactions.cpp jobs/jobactions.h
    jobs/jobdelegate.cpp jobs/jobdelegate.h
    jobs/jobdialogs.cpp jobs/jobdialogs.h
    jobs/joboverview.cpp jobs/joboverview.h
    jobs/jobpane.cpp jobs/jobpane.h
    jobs/jobspage.cpp jobs/jobspage.h
    jobs/jobtable.cpp jobs/jobtable.h
    jobs/lazytab.cpp jobs/lazytab.h
    jobs/logdirdialog.cpp jobs/logdirdialog.h
    jobs/manifesttab.cpp jobs/manifesttab.h
    jobs/replicalist.cpp jobs/replicalist.h
    look/celldelegate.cpp look/celldelegate.h
    look/controls.cpp look/controls.h
    look/desktopscheme.cpp look/desktopscheme.h
    look/formdialog.cpp look/formdialog.h
    look/notice.cpp look/notice.h
    look/placeholder.cpp look/placeholder.h
    look/rowtable.cpp look/rowtable.h
    look/theme.cpp look/theme.h
    look/toggle.cpp look/toggle.h
    metrics/chartlegend.cpp metrics/chartlegend.h
    metrics/marks.cpp metrics/marks.h
    metrics/metricstab.cpp metrics/metricstab.h
    metrics/scalarchart.cpp metrics/scalarchart.h
    metrics/sparkline.cpp metrics/sparkline.h
    queues/allowancebar.cpp queues/allowancebar.h
    queues/queuerows.cpp queues/queuerows.h
    queues/queuespage.cpp queues/queuespage.h
    volumes/filesdialog.cpp volumes/filesdialog.h
    volumes/newclaimdialog.cpp volumes/newclaimdialog.h
    volumes/volumespage.cpp volumes/volumespage.h
    window/appmenu.cpp window/appmenu.h
    window/checkupdialog.cpp window/checkupdialog.h
    window/clusterpicker.cpp window/clusterpicker.h
    window/commandpalette.cpp window/commandpalette.h
    window/importdialog.cpp window/importdialog.h
    window/listpage.cpp window/listpage.h
    window/mainwindow.cpp window/mainwindow.h
    window/obstacle.cpp window/obstacle.h
    window/sidebar.cpp window/sidebar.h
    window/tour.cpp window/tour.h
    window/welcomepage.cpp window/welcomepage.h
    window/worktabs.cpp window/worktabs.h
    wizard/advancedpage.cpp wizard/advancedpage.h
    wizard/bindings.cpp wizard/bindings.h
    wizard/boardpage.cpp wizard/boardpage.h
    wizard/capacityeditors.cpp wizard/capacityeditors.h
    wizard/draftkeeper.cpp wizard/draftkeeper.h
    wizard/formpage.cpp wizard/formpage.h
    wizard/listeditor.cpp wizard/listeditor.h
    wizard/newjobwizard.cpp wizard/newjobwizard.h
    wizard/outputeditor.cpp wizard/outputeditor.h
    wizard/pages.cpp wizard/pages.h
    wizard/problemview.cpp wizard/problemview.h
    wizard/summary.cpp wizard/summary.h
    wizard/templatesbutton.cpp wizard/templatesbutton.h
    wizard/volumeeditor.cpp wizard/volumeeditor.h
    wizard/workerspage.cpp wizard/workerspage.h
)
target_link_libraries(gpuperch_widgets PUBLIC gpuperch_models Qt6::Widgets PRIVATE Qt6::DBus Qt6::Svg Qt6::WebEngineWidgets ${VTERM_LIBRARY})
target_precompile_headers(gpuperch_widgets PRIVATE
    ${GPUPERCH_CORE_HEADERS} <QBoxLayout> <QComboBox> <QDialog> <QLabel> <QLineEdit> <QPushButton> <tl/expected.hpp>)

include(${PROJECT_SOURCE_DIR}/resources/icons.cmake)
gpuperch_add_icons(gpuperch_widgets muted "#7b8496"
    arrow-clockwise box-arrow-up-right check-lg chevron-down chevron-right chevron-up clipboard folder2 gear plus-lg three-dots x-lg)
gpuperch_add_icons(gpuperch_widgets white "#ffffff" check-lg plus-lg)
gpuperch_add_icons(gpuperch_widgets accent "#3b6ef0" gpu-card)
qt_add_resources(gpuperch_widgets theme
    PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${PROJECT_SOURCE_DIR}/resources/theme.qss)
