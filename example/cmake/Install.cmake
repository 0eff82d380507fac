# Install rules, and the files that let find_package(tinyrt) work.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

if(APPLE)
  set_target_properties(tinyrt_tool PROPERTIES INSTALL_RPATH "@loader_path/../${CMAKE_INSTALL_LIBDIR}")
elseif(BUILD_SHARED_LIBS)
  set_target_properties(tinyrt_tool PROPERTIES INSTALL_RPATH "$ORIGIN/../${CMAKE_INSTALL_LIBDIR}")
endif()

install(TARGETS tinyrt EXPORT tinyrt
  RUNTIME COMPONENT runtime
  LIBRARY COMPONENT runtime NAMELINK_COMPONENT development
  ARCHIVE COMPONENT development
  FILE_SET HEADERS COMPONENT development)
install(TARGETS tinyrt_tool COMPONENT runtime)

set(config_dir "${CMAKE_INSTALL_LIBDIR}/cmake/tinyrt")
install(EXPORT tinyrt FILE tinyrtConfig.cmake NAMESPACE tinyrt:: DESTINATION "${config_dir}" COMPONENT development)
write_basic_package_version_file(tinyrtConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES "${PROJECT_BINARY_DIR}/tinyrtConfigVersion.cmake" DESTINATION "${config_dir}" COMPONENT development)
