# Installation and packages.
include(GNUInstallDirs)

# dataFile() looks in share/stallview, beside the program in the build folder and above it once installed.
set(resources ${PROJECT_SOURCE_DIR}/resources)
configure_file(${resources}/stallview.jfc ${PROJECT_BINARY_DIR}/share/stallview/stallview.jfc COPYONLY)
install(TARGETS stallview DESTINATION bin)
install(FILES ${resources}/stallview.jfc DESTINATION share/stallview)

install(FILES stallview.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
install(FILES stallview.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES org.example.stallview.metainfo.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/metainfo)
install(FILES stallview.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME stallview)

set(doc_folder ${CMAKE_INSTALL_DATAROOTDIR}/doc/stallview)
install(FILES copyright DESTINATION ${doc_folder})

# Debian wants these compressed, with no time in the header.
function(stallview_install_compressed file destination)
    set(copy ${CMAKE_CURRENT_BINARY_DIR}/${file})
    configure_file(${file} ${copy} @ONLY)
    execute_process(COMMAND gzip -9nkf ${copy} COMMAND_ERROR_IS_FATAL ANY)
    install(FILES ${copy}.gz DESTINATION ${destination})
endfunction()
stallview_install_compressed(stallview.1 ${CMAKE_INSTALL_MANDIR}/man1)
stallview_install_compressed(changelog ${doc_folder})

set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_NAME stallview)
set(CPACK_PACKAGE_CONTACT "Stallview developers <developers@stallview.example>")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "finds what stalled in kernel traces and JVM recordings")
set(CPACK_PACKAGE_DESCRIPTION "Stallview opens LTTng, perf and ftrace traces, JFR recordings and GC logs, and
says what stalled and who caused it, on a timeline of every CPU, thread,
request and GC pause. It also records, compares runs, gates builds and writes
reports. Its commands give the same figures as tables, CSV or JSON.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "lttng-tools, lttng-modules-dkms, linux-perf, qt6-wayland")

# What is loaded at run time, which dpkg-shlibdeps cannot see: babeltrace's ctf plug-in, Qt's platform plug-ins
# (xcb and offscreen are in libqt6gui6), the SVG icon engine and a font.
if(Qt6_VERSION VERSION_LESS 6.7)
    set(svg_plugins libqt6svg6)
else()
    set(svg_plugins qt6-svg-plugins)
endif()
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libbabeltrace2-0, libqt6gui6, qt6-qpa-plugins, ${svg_plugins}, fonts-dejavu-core, fonts-inter")
include(CPack)
