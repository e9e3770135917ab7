# Installation and packages.

# Where dataFile() looks: in the build folder, and once installed.
set(data_folder share/stallview)
foreach(file jvm-g1.tar.xz stallview.jfc)
    configure_file(${PROJECT_SOURCE_DIR}/resources/${file} ${PROJECT_BINARY_DIR}/${data_folder}/${file} COPYONLY)
    install(FILES ${PROJECT_SOURCE_DIR}/resources/${file} DESTINATION ${data_folder})
endforeach()
