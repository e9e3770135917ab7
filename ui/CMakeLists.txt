add_library(stallview_ui STATIC)
stallview_sources(stallview_ui .)
set_target_properties(stallview_ui PROPERTIES AUTOMOC ON)
target_link_libraries(stallview_ui
    PUBLIC stallview_core Qt6::Widgets Qt6::Concurrent QCustomPlotQt6::QCustomPlotQt6
    PRIVATE Qt6::Svg)

set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB icons CONFIGURE_DEPENDS ${resources}/icons/*.svg)
qt_add_resources(stallview_ui look PREFIX / BASE ${resources} FILES ${icons} ${resources}/style.qss)
qt_add_resources(stallview_ui sample PREFIX / BASE ${resources}
    FILES ${resources}/jvm-g1.tar.xz ${resources}/redis-aof.tar.xz OPTIONS --no-compress)
set(packaging ${PROJECT_SOURCE_DIR}/packaging)
qt_add_resources(stallview_ui logo PREFIX / BASE ${packaging} FILES ${packaging}/stallview.svg)
qt_add_resources(stallview_ui report PREFIX / BASE ${resources} FILES ${resources}/report.css)
