# Hands the variable CUGUARD_CHECKS to all that links cuguard::cuguard. It is the choice of the project that
# uses the library, so an installed package does not remember the value that it was built with.
if(NOT "${CUGUARD_CHECKS}" STREQUAL "")
  block()
    get_target_property(target cuguard::cuguard NAME)
    set_property(TARGET ${target} APPEND PROPERTY
                 INTERFACE_COMPILE_DEFINITIONS $<BUILD_INTERFACE:CUGUARD_CHECKS=$<BOOL:${CUGUARD_CHECKS}>>)
  endblock()
endif()
