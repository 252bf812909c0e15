GRUNDY_OPTION = "grundy_option"
