add_library(stallview_ui STATIC)
stallview_sources(stallview_ui .)
set_target_properties(stallview_ui PROPERTIES AUTOMOC ON)
target_link_libraries(stallview_ui
    PUBLIC stallview_core Qt6::Widgets Qt6::Concurrent
    PRIVATE Qt6::Svg QCustomPlotQt6::QCustomPlotQt6)
