add_executable(stallview)
stallview_sources(stallview .)
target_compile_definitions(stallview PRIVATE STALLVIEW_VERSION="${PROJECT_VERSION}")
target_link_libraries(stallview PRIVATE stallview_ui)
