# `exports` has the symbols of each Python's latest patch, as changes to the row before it. `stable` has
# CPython's list for abi3, under the release that added each to it.
# scripts/symbol_tables.py writes this file.
date: 2026-12-25
exports:
  - python: "3.8"
    adds:
      PyAST_Check PyAST_Compile PyAST_CompileEx PyAST_CompileObject PyAST_FromNode PyAST_FromNodeObject PyAST_Validate
      PyAST_mod2obj PyAST_obj2mod PyArena_AddPyObject PyArena_Free PyArena_Malloc PyArena_New PyArg_Parse
      PyArg_ParseTuple PyArg_ParseTupleAndKeywords PyArg_UnpackTuple PyArg_VaParse PyArg_VaParseTupleAndKeywords
      PyArg_ValidateKeywordArguments PyAsyncGen_ClearFreeLists PyAsyncGen_Fini PyAsyncGen_New PyAsyncGen_Type
      PyBaseObject_Type PyBool_FromLong PyBool_Type PyBuffer_FillContiguousStrides PyBuffer_FillInfo
      PyBuffer_FromContiguous PyBuffer_GetPointer PyBuffer_IsContiguous PyBuffer_Release PyBuffer_ToContiguous
      PyBufferedIOBase_Type PyBufferedRWPair_Type PyBufferedRandom_Type PyBufferedReader_Type PyBufferedWriter_Type
      PyByteArrayIter_Type PyByteArray_AsString PyByteArray_Concat PyByteArray_FromObject PyByteArray_FromStringAndSize
      PyByteArray_Resize PyByteArray_Size PyByteArray_Type PyBytesIO_Type PyBytesIter_Type PyBytes_AsString
      PyBytes_AsStringAndSize PyBytes_Concat PyBytes_ConcatAndDel PyBytes_DecodeEscape PyBytes_Fini PyBytes_FromFormat
      PyBytes_FromFormatV PyBytes_FromObject PyBytes_FromString PyBytes_FromStringAndSize PyBytes_Repr PyBytes_Size
      PyBytes_Type PyCFunction_Call PyCFunction_ClearFreeList PyCFunction_Fini PyCFunction_GetFlags
      PyCFunction_GetFunction PyCFunction_GetSelf PyCFunction_New PyCFunction_NewEx PyCFunction_Type PyCallIter_New
      PyCallIter_Type PyCallable_Check PyCapsule_GetContext PyCapsule_GetDestructor PyCapsule_GetName
      PyCapsule_GetPointer PyCapsule_Import PyCapsule_IsValid PyCapsule_New PyCapsule_SetContext PyCapsule_SetDestructor
      PyCapsule_SetName PyCapsule_SetPointer PyCapsule_Type PyCell_Get PyCell_New PyCell_Set PyCell_Type
      PyClassMethodDescr_Type PyClassMethod_New PyClassMethod_Type PyCode_Addr2Line PyCode_New PyCode_NewEmpty
      PyCode_NewWithPosOnlyArgs PyCode_Optimize PyCode_Type PyCodec_BackslashReplaceErrors PyCodec_Decode
      PyCodec_Decoder PyCodec_Encode PyCodec_Encoder PyCodec_IgnoreErrors PyCodec_IncrementalDecoder
      PyCodec_IncrementalEncoder PyCodec_KnownEncoding PyCodec_LookupError PyCodec_NameReplaceErrors PyCodec_Register
      PyCodec_RegisterError PyCodec_ReplaceErrors PyCodec_StreamReader PyCodec_StreamWriter PyCodec_StrictErrors
      PyCodec_XMLCharRefReplaceErrors PyCompileString PyCompile_OpcodeStackEffect PyCompile_OpcodeStackEffectWithJump
      PyComplex_AsCComplex PyComplex_FromCComplex PyComplex_FromDoubles PyComplex_ImagAsDouble PyComplex_RealAsDouble
      PyComplex_Type PyConfig_Clear PyConfig_InitIsolatedConfig PyConfig_InitPythonConfig PyConfig_Read PyConfig_SetArgv
      PyConfig_SetBytesArgv PyConfig_SetBytesString PyConfig_SetString PyConfig_SetWideStringList
      PyContextTokenMissing_Type PyContextToken_Type PyContextVar_Get PyContextVar_New PyContextVar_Reset
      PyContextVar_Set PyContextVar_Type PyContext_ClearFreeList PyContext_Copy PyContext_CopyCurrent PyContext_Enter
      PyContext_Exit PyContext_New PyContext_Type PyCoro_New PyCoro_Type PyDescr_NewClassMethod PyDescr_NewGetSet
      PyDescr_NewMember PyDescr_NewMethod PyDescr_NewWrapper PyDictItems_Type PyDictIterItem_Type PyDictIterKey_Type
      PyDictIterValue_Type PyDictKeys_Type PyDictProxy_New PyDictProxy_Type PyDictRevIterItem_Type PyDictRevIterKey_Type
      PyDictRevIterValue_Type PyDictValues_Type PyDict_Clear PyDict_ClearFreeList PyDict_Contains PyDict_Copy
      PyDict_DelItem PyDict_DelItemString PyDict_Fini PyDict_GetItem PyDict_GetItemString PyDict_GetItemWithError
      PyDict_Items PyDict_Keys PyDict_Merge PyDict_MergeFromSeq2 PyDict_New PyDict_Next PyDict_SetDefault PyDict_SetItem
      PyDict_SetItemString PyDict_Size PyDict_Type PyDict_Update PyDict_Values PyEllipsis_Type PyEnum_Type
      PyErr_BadArgument PyErr_BadInternalCall PyErr_CheckSignals PyErr_Clear PyErr_Display PyErr_ExceptionMatches
      PyErr_Fetch PyErr_Format PyErr_FormatV PyErr_GetExcInfo PyErr_GivenExceptionMatches PyErr_NewException
      PyErr_NewExceptionWithDoc PyErr_NoMemory PyErr_NormalizeException PyErr_Occurred PyErr_Print PyErr_PrintEx
      PyErr_ProgramText PyErr_ProgramTextObject PyErr_ResourceWarning PyErr_Restore PyErr_SetExcInfo PyErr_SetFromErrno
      PyErr_SetFromErrnoWithFilename PyErr_SetFromErrnoWithFilenameObject PyErr_SetFromErrnoWithFilenameObjects
      PyErr_SetImportError PyErr_SetImportErrorSubclass PyErr_SetInterrupt PyErr_SetNone PyErr_SetObject PyErr_SetString
      PyErr_SyntaxLocation PyErr_SyntaxLocationEx PyErr_SyntaxLocationObject PyErr_Warn PyErr_WarnEx PyErr_WarnExplicit
      PyErr_WarnExplicitFormat PyErr_WarnExplicitObject PyErr_WarnFormat PyErr_WriteUnraisable PyEval_AcquireLock
      PyEval_AcquireThread PyEval_CallFunction PyEval_CallMethod PyEval_CallObjectWithKeywords PyEval_EvalCode
      PyEval_EvalCodeEx PyEval_EvalFrame PyEval_EvalFrameEx PyEval_GetBuiltins PyEval_GetFrame PyEval_GetFuncDesc
      PyEval_GetFuncName PyEval_GetGlobals PyEval_GetLocals PyEval_InitThreads PyEval_MergeCompilerFlags
      PyEval_ReleaseLock PyEval_ReleaseThread PyEval_RestoreThread PyEval_SaveThread PyEval_SetProfile PyEval_SetTrace
      PyEval_ThreadsInitialized PyExc_ArithmeticError PyExc_AssertionError PyExc_AttributeError PyExc_BaseException
      PyExc_BlockingIOError PyExc_BrokenPipeError PyExc_BufferError PyExc_BytesWarning PyExc_ChildProcessError
      PyExc_ConnectionAbortedError PyExc_ConnectionError PyExc_ConnectionRefusedError PyExc_ConnectionResetError
      PyExc_DeprecationWarning PyExc_EOFError PyExc_EnvironmentError PyExc_Exception PyExc_FileExistsError
      PyExc_FileNotFoundError PyExc_FloatingPointError PyExc_FutureWarning PyExc_GeneratorExit PyExc_IOError
      PyExc_ImportError PyExc_ImportWarning PyExc_IndentationError PyExc_IndexError PyExc_InterruptedError
      PyExc_IsADirectoryError PyExc_KeyError PyExc_KeyboardInterrupt PyExc_LookupError PyExc_MemoryError
      PyExc_ModuleNotFoundError PyExc_NameError PyExc_NotADirectoryError PyExc_NotImplementedError PyExc_OSError
      PyExc_OverflowError PyExc_PendingDeprecationWarning PyExc_PermissionError PyExc_ProcessLookupError
      PyExc_RecursionError PyExc_ReferenceError PyExc_ResourceWarning PyExc_RuntimeError PyExc_RuntimeWarning
      PyExc_StopAsyncIteration PyExc_StopIteration PyExc_SyntaxError PyExc_SyntaxWarning PyExc_SystemError
      PyExc_SystemExit PyExc_TabError PyExc_TimeoutError PyExc_TypeError PyExc_UnboundLocalError
      PyExc_UnicodeDecodeError PyExc_UnicodeEncodeError PyExc_UnicodeError PyExc_UnicodeTranslateError
      PyExc_UnicodeWarning PyExc_UserWarning PyExc_ValueError PyExc_Warning PyExc_ZeroDivisionError
      PyExceptionClass_Name PyException_GetCause PyException_GetContext PyException_GetTraceback PyException_SetCause
      PyException_SetContext PyException_SetTraceback PyFileIO_Type PyFile_FromFd PyFile_GetLine PyFile_NewStdPrinter
      PyFile_OpenCode PyFile_OpenCodeObject PyFile_SetOpenCodeHook PyFile_WriteObject PyFile_WriteString PyFilter_Type
      PyFloat_AsDouble PyFloat_ClearFreeList PyFloat_Fini PyFloat_FromDouble PyFloat_FromString PyFloat_GetInfo
      PyFloat_GetMax PyFloat_GetMin PyFloat_Type PyFrame_BlockPop PyFrame_BlockSetup PyFrame_ClearFreeList
      PyFrame_FastToLocals PyFrame_FastToLocalsWithError PyFrame_Fini PyFrame_GetLineNumber PyFrame_LocalsToFast
      PyFrame_New PyFrame_Type PyFrozenSet_New PyFrozenSet_Type PyFunction_GetAnnotations PyFunction_GetClosure
      PyFunction_GetCode PyFunction_GetDefaults PyFunction_GetGlobals PyFunction_GetKwDefaults PyFunction_GetModule
      PyFunction_New PyFunction_NewWithQualName PyFunction_SetAnnotations PyFunction_SetClosure PyFunction_SetDefaults
      PyFunction_SetKwDefaults PyFunction_Type PyFuture_FromAST PyFuture_FromASTObject PyGC_Collect PyGILState_Check
      PyGILState_Ensure PyGILState_GetThisThreadState PyGILState_Release PyGen_NeedsFinalizing PyGen_New
      PyGen_NewWithQualName PyGen_Type PyGetSetDescr_Type PyGrammar_AddAccelerators PyGrammar_FindDFA
      PyGrammar_LabelRepr PyGrammar_RemoveAccelerators PyHash_GetFuncDef PyIOBase_Type PyImport_AddModule
      PyImport_AddModuleObject PyImport_AppendInittab PyImport_Cleanup PyImport_ExecCodeModule PyImport_ExecCodeModuleEx
      PyImport_ExecCodeModuleObject PyImport_ExecCodeModuleWithPathnames PyImport_ExtendInittab PyImport_FrozenModules
      PyImport_GetImporter PyImport_GetMagicNumber PyImport_GetMagicTag PyImport_GetModule PyImport_GetModuleDict
      PyImport_Import PyImport_ImportFrozenModule PyImport_ImportFrozenModuleObject PyImport_ImportModule
      PyImport_ImportModuleLevel PyImport_ImportModuleLevelObject PyImport_ImportModuleNoBlock PyImport_Inittab
      PyImport_ReloadModule PyIncrementalNewlineDecoder_Type PyIndex_Check PyInit__abc PyInit__ast PyInit__codecs
      PyInit__collections PyInit__functools PyInit__imp PyInit__io PyInit__locale PyInit__operator PyInit__signal
      PyInit__sre PyInit__stat PyInit__string PyInit__symtable PyInit__thread PyInit__tracemalloc PyInit__weakref
      PyInit_atexit PyInit_errno PyInit_faulthandler PyInit_gc PyInit_itertools PyInit_posix PyInit_pwd PyInit_time
      PyInit_xxsubtype PyInstanceMethod_Function PyInstanceMethod_New PyInstanceMethod_Type PyInterpreterState_Clear
      PyInterpreterState_Delete PyInterpreterState_GetDict PyInterpreterState_GetID PyInterpreterState_Head
      PyInterpreterState_Main PyInterpreterState_New PyInterpreterState_Next PyInterpreterState_ThreadHead PyIter_Check
      PyIter_Next PyListIter_Type PyListRevIter_Type PyList_Append PyList_AsTuple PyList_ClearFreeList PyList_Fini
      PyList_GetItem PyList_GetSlice PyList_Insert PyList_New PyList_Reverse PyList_SetItem PyList_SetSlice PyList_Size
      PyList_Sort PyList_Type PyLongRangeIter_Type PyLong_AsDouble PyLong_AsLong PyLong_AsLongAndOverflow
      PyLong_AsLongLong PyLong_AsLongLongAndOverflow PyLong_AsSize_t PyLong_AsSsize_t PyLong_AsUnsignedLong
      PyLong_AsUnsignedLongLong PyLong_AsUnsignedLongLongMask PyLong_AsUnsignedLongMask PyLong_AsVoidPtr PyLong_Fini
      PyLong_FromDouble PyLong_FromLong PyLong_FromLongLong PyLong_FromSize_t PyLong_FromSsize_t PyLong_FromString
      PyLong_FromUnicode PyLong_FromUnicodeObject PyLong_FromUnsignedLong PyLong_FromUnsignedLongLong PyLong_FromVoidPtr
      PyLong_GetInfo PyLong_Type PyMap_Type PyMapping_Check PyMapping_GetItemString PyMapping_HasKey
      PyMapping_HasKeyString PyMapping_Items PyMapping_Keys PyMapping_Length PyMapping_SetItemString PyMapping_Size
      PyMapping_Values PyMarshal_Init PyMarshal_ReadLastObjectFromFile PyMarshal_ReadLongFromFile
      PyMarshal_ReadObjectFromFile PyMarshal_ReadObjectFromString PyMarshal_ReadShortFromFile PyMarshal_WriteLongToFile
      PyMarshal_WriteObjectToFile PyMarshal_WriteObjectToString PyMem_Calloc PyMem_Free PyMem_GetAllocator PyMem_Malloc
      PyMem_RawCalloc PyMem_RawFree PyMem_RawMalloc PyMem_RawRealloc PyMem_Realloc PyMem_SetAllocator
      PyMem_SetupDebugHooks PyMemberDescr_Type PyMember_GetOne PyMember_SetOne PyMemoryView_FromBuffer
      PyMemoryView_FromMemory PyMemoryView_FromObject PyMemoryView_GetContiguous PyMemoryView_Type PyMethodDescr_Type
      PyMethod_ClearFreeList PyMethod_Fini PyMethod_Function PyMethod_New PyMethod_Self PyMethod_Type PyModuleDef_Init
      PyModuleDef_Type PyModule_AddFunctions PyModule_AddIntConstant PyModule_AddObject PyModule_AddStringConstant
      PyModule_Create2 PyModule_ExecDef PyModule_FromDefAndSpec2 PyModule_GetDef PyModule_GetDict PyModule_GetFilename
      PyModule_GetFilenameObject PyModule_GetName PyModule_GetNameObject PyModule_GetState PyModule_GetWarningsModule
      PyModule_New PyModule_NewObject PyModule_SetDocString PyModule_Type PyNode_AddChild PyNode_Compile PyNode_Free
      PyNode_New PyNumber_Absolute PyNumber_Add PyNumber_And PyNumber_AsOff_t PyNumber_AsSsize_t PyNumber_Check
      PyNumber_Divmod PyNumber_Float PyNumber_FloorDivide PyNumber_InMatrixMultiply PyNumber_InPlaceAdd
      PyNumber_InPlaceAnd PyNumber_InPlaceFloorDivide PyNumber_InPlaceLshift PyNumber_InPlaceMatrixMultiply
      PyNumber_InPlaceMultiply PyNumber_InPlaceOr PyNumber_InPlacePower PyNumber_InPlaceRemainder PyNumber_InPlaceRshift
      PyNumber_InPlaceSubtract PyNumber_InPlaceTrueDivide PyNumber_InPlaceXor PyNumber_Index PyNumber_Invert
      PyNumber_Long PyNumber_Lshift PyNumber_MatrixMultiply PyNumber_Multiply PyNumber_Negative PyNumber_Or
      PyNumber_Positive PyNumber_Power PyNumber_Remainder PyNumber_Rshift PyNumber_Subtract PyNumber_ToBase
      PyNumber_TrueDivide PyNumber_Xor PyODictItems_Type PyODictIter_Type PyODictKeys_Type PyODictValues_Type
      PyODict_DelItem PyODict_New PyODict_SetItem PyODict_Type PyOS_AfterFork PyOS_AfterFork_Child PyOS_AfterFork_Parent
      PyOS_BeforeFork PyOS_FSPath PyOS_FiniInterrupts PyOS_InitInterrupts PyOS_InputHook PyOS_InterruptOccurred
      PyOS_Readline PyOS_ReadlineFunctionPointer PyOS_StdioReadline PyOS_double_to_string PyOS_getsig PyOS_mystricmp
      PyOS_mystrnicmp PyOS_setsig PyOS_snprintf PyOS_string_to_double PyOS_strtol PyOS_strtoul PyOS_vsnprintf
      PyObject_ASCII PyObject_AsCharBuffer PyObject_AsFileDescriptor PyObject_AsReadBuffer PyObject_AsWriteBuffer
      PyObject_Bytes PyObject_Call PyObject_CallFinalizer PyObject_CallFinalizerFromDealloc PyObject_CallFunction
      PyObject_CallFunctionObjArgs PyObject_CallMethod PyObject_CallMethodObjArgs PyObject_CallObject PyObject_Calloc
      PyObject_CheckReadBuffer PyObject_ClearWeakRefs PyObject_CopyData PyObject_DelItem PyObject_DelItemString
      PyObject_Dir PyObject_Format PyObject_Free PyObject_GC_Del PyObject_GC_Track PyObject_GC_UnTrack
      PyObject_GenericGetAttr PyObject_GenericGetDict PyObject_GenericSetAttr PyObject_GenericSetDict
      PyObject_GetArenaAllocator PyObject_GetAttr PyObject_GetAttrString PyObject_GetBuffer PyObject_GetItem
      PyObject_GetIter PyObject_HasAttr PyObject_HasAttrString PyObject_Hash PyObject_HashNotImplemented PyObject_Init
      PyObject_InitVar PyObject_IsInstance PyObject_IsSubclass PyObject_IsTrue PyObject_Length PyObject_LengthHint
      PyObject_Malloc PyObject_Not PyObject_Print PyObject_Realloc PyObject_Repr PyObject_RichCompare
      PyObject_RichCompareBool PyObject_SelfIter PyObject_SetArenaAllocator PyObject_SetAttr PyObject_SetAttrString
      PyObject_SetItem PyObject_Size PyObject_Str PyObject_Type PyParser_ASTFromFile PyParser_ASTFromFileObject
      PyParser_ASTFromString PyParser_ASTFromStringObject PyParser_AddToken PyParser_ClearError PyParser_Delete
      PyParser_New PyParser_ParseFile PyParser_ParseFileFlags PyParser_ParseFileFlagsEx PyParser_ParseFileObject
      PyParser_ParseString PyParser_ParseStringFlags PyParser_ParseStringFlagsFilename
      PyParser_ParseStringFlagsFilenameEx PyParser_ParseStringObject PyParser_SetError PyParser_SimpleParseFile
      PyParser_SimpleParseFileFlags PyParser_SimpleParseString PyParser_SimpleParseStringFlags
      PyParser_SimpleParseStringFlagsFilename PyPickleBuffer_FromObject PyPickleBuffer_GetBuffer PyPickleBuffer_Release
      PyPickleBuffer_Type PyPreConfig_InitIsolatedConfig PyPreConfig_InitPythonConfig PyProperty_Type PyRangeIter_Type
      PyRange_Type PyRawIOBase_Type PyReversed_Type PyRun_AnyFile PyRun_AnyFileEx PyRun_AnyFileExFlags
      PyRun_AnyFileFlags PyRun_File PyRun_FileEx PyRun_FileExFlags PyRun_FileFlags PyRun_InteractiveLoop
      PyRun_InteractiveLoopFlags PyRun_InteractiveOne PyRun_InteractiveOneFlags PyRun_InteractiveOneObject
      PyRun_SimpleFile PyRun_SimpleFileEx PyRun_SimpleFileExFlags PyRun_SimpleString PyRun_SimpleStringFlags
      PyRun_String PyRun_StringFlags PySTEntry_Type PyST_GetScope PySeqIter_New PySeqIter_Type PySequence_Check
      PySequence_Concat PySequence_Contains PySequence_Count PySequence_DelItem PySequence_DelSlice PySequence_Fast
      PySequence_GetItem PySequence_GetSlice PySequence_In PySequence_InPlaceConcat PySequence_InPlaceRepeat
      PySequence_Index PySequence_Length PySequence_List PySequence_Repeat PySequence_SetItem PySequence_SetSlice
      PySequence_Size PySequence_Tuple PySetIter_Type PySet_Add PySet_Clear PySet_ClearFreeList PySet_Contains
      PySet_Discard PySet_Fini PySet_New PySet_Pop PySet_Size PySet_Type PySignal_SetWakeupFd PySlice_AdjustIndices
      PySlice_Fini PySlice_GetIndices PySlice_GetIndicesEx PySlice_New PySlice_Type PySlice_Unpack PyState_AddModule
      PyState_FindModule PyState_RemoveModule PyStaticMethod_New PyStaticMethod_Type PyStatus_Error PyStatus_Exception
      PyStatus_Exit PyStatus_IsError PyStatus_IsExit PyStatus_NoMemory PyStatus_Ok PyStdPrinter_Type PyStringIO_Type
      PyStructSequence_GetItem PyStructSequence_InitType PyStructSequence_InitType2 PyStructSequence_New
      PyStructSequence_NewType PyStructSequence_SetItem PyStructSequence_UnnamedField PySuper_Type PySymtable_Build
      PySymtable_BuildObject PySymtable_Free PySymtable_Lookup PySys_AddAuditHook PySys_AddWarnOption
      PySys_AddWarnOptionUnicode PySys_AddXOption PySys_Audit PySys_FormatStderr PySys_FormatStdout PySys_GetObject
      PySys_GetXOptions PySys_HasWarnOptions PySys_ResetWarnOptions PySys_SetArgv PySys_SetArgvEx PySys_SetObject
      PySys_SetPath PySys_WriteStderr PySys_WriteStdout PyTextIOBase_Type PyTextIOWrapper_Type PyThreadState_Clear
      PyThreadState_Delete PyThreadState_DeleteCurrent PyThreadState_Get PyThreadState_GetDict PyThreadState_New
      PyThreadState_Next PyThreadState_SetAsyncExc PyThreadState_Swap PyThread_GetInfo PyThread_ReInitTLS
      PyThread_acquire_lock PyThread_acquire_lock_timed PyThread_allocate_lock PyThread_create_key PyThread_delete_key
      PyThread_delete_key_value PyThread_exit_thread PyThread_free_lock PyThread_get_key_value PyThread_get_stacksize
      PyThread_get_thread_ident PyThread_get_thread_native_id PyThread_init_thread PyThread_release_lock
      PyThread_set_key_value PyThread_set_stacksize PyThread_start_new_thread PyThread_tss_alloc PyThread_tss_create
      PyThread_tss_delete PyThread_tss_free PyThread_tss_get PyThread_tss_is_created PyThread_tss_set PyToken_OneChar
      PyToken_ThreeChars PyToken_TwoChars PyTokenizer_FindEncoding PyTokenizer_FindEncodingFilename PyTokenizer_Free
      PyTokenizer_FromFile PyTokenizer_FromString PyTokenizer_FromUTF8 PyTokenizer_Get PyTraceBack_Here
      PyTraceBack_Print PyTraceBack_Type PyTraceMalloc_Track PyTraceMalloc_Untrack PyTupleIter_Type
      PyTuple_ClearFreeList PyTuple_Fini PyTuple_GetItem PyTuple_GetSlice PyTuple_New PyTuple_Pack PyTuple_SetItem
      PyTuple_Size PyTuple_Type PyType_ClearCache PyType_FromSpec PyType_FromSpecWithBases PyType_GenericAlloc
      PyType_GenericNew PyType_GetFlags PyType_GetSlot PyType_IsSubtype PyType_Modified PyType_Ready PyType_Type
      PyUnicodeDecodeError_Create PyUnicodeDecodeError_GetEncoding PyUnicodeDecodeError_GetEnd
      PyUnicodeDecodeError_GetObject PyUnicodeDecodeError_GetReason PyUnicodeDecodeError_GetStart
      PyUnicodeDecodeError_SetEnd PyUnicodeDecodeError_SetReason PyUnicodeDecodeError_SetStart
      PyUnicodeEncodeError_Create PyUnicodeEncodeError_GetEncoding PyUnicodeEncodeError_GetEnd
      PyUnicodeEncodeError_GetObject PyUnicodeEncodeError_GetReason PyUnicodeEncodeError_GetStart
      PyUnicodeEncodeError_SetEnd PyUnicodeEncodeError_SetReason PyUnicodeEncodeError_SetStart PyUnicodeIter_Type
      PyUnicodeTranslateError_Create PyUnicodeTranslateError_GetEnd PyUnicodeTranslateError_GetObject
      PyUnicodeTranslateError_GetReason PyUnicodeTranslateError_GetStart PyUnicodeTranslateError_SetEnd
      PyUnicodeTranslateError_SetReason PyUnicodeTranslateError_SetStart PyUnicode_Append PyUnicode_AppendAndDel
      PyUnicode_AsASCIIString PyUnicode_AsCharmapString PyUnicode_AsDecodedObject PyUnicode_AsDecodedUnicode
      PyUnicode_AsEncodedObject PyUnicode_AsEncodedString PyUnicode_AsEncodedUnicode PyUnicode_AsLatin1String
      PyUnicode_AsRawUnicodeEscapeString PyUnicode_AsUCS4 PyUnicode_AsUCS4Copy PyUnicode_AsUTF16String
      PyUnicode_AsUTF32String PyUnicode_AsUTF8 PyUnicode_AsUTF8AndSize PyUnicode_AsUTF8String PyUnicode_AsUnicode
      PyUnicode_AsUnicodeAndSize PyUnicode_AsUnicodeCopy PyUnicode_AsUnicodeEscapeString PyUnicode_AsWideChar
      PyUnicode_AsWideCharString PyUnicode_BuildEncodingMap PyUnicode_ClearFreeList PyUnicode_Compare
      PyUnicode_CompareWithASCIIString PyUnicode_Concat PyUnicode_Contains PyUnicode_CopyCharacters PyUnicode_Count
      PyUnicode_Decode PyUnicode_DecodeASCII PyUnicode_DecodeCharmap PyUnicode_DecodeFSDefault
      PyUnicode_DecodeFSDefaultAndSize PyUnicode_DecodeLatin1 PyUnicode_DecodeLocale PyUnicode_DecodeLocaleAndSize
      PyUnicode_DecodeRawUnicodeEscape PyUnicode_DecodeUTF16 PyUnicode_DecodeUTF16Stateful PyUnicode_DecodeUTF32
      PyUnicode_DecodeUTF32Stateful PyUnicode_DecodeUTF7 PyUnicode_DecodeUTF7Stateful PyUnicode_DecodeUTF8
      PyUnicode_DecodeUTF8Stateful PyUnicode_DecodeUnicodeEscape PyUnicode_Encode PyUnicode_EncodeASCII
      PyUnicode_EncodeCharmap PyUnicode_EncodeDecimal PyUnicode_EncodeFSDefault PyUnicode_EncodeLatin1
      PyUnicode_EncodeLocale PyUnicode_EncodeRawUnicodeEscape PyUnicode_EncodeUTF16 PyUnicode_EncodeUTF32
      PyUnicode_EncodeUTF7 PyUnicode_EncodeUTF8 PyUnicode_EncodeUnicodeEscape PyUnicode_FSConverter PyUnicode_FSDecoder
      PyUnicode_Fill PyUnicode_Find PyUnicode_FindChar PyUnicode_Format PyUnicode_FromEncodedObject PyUnicode_FromFormat
      PyUnicode_FromFormatV PyUnicode_FromKindAndData PyUnicode_FromObject PyUnicode_FromOrdinal PyUnicode_FromString
      PyUnicode_FromStringAndSize PyUnicode_FromUnicode PyUnicode_FromWideChar PyUnicode_GetDefaultEncoding
      PyUnicode_GetLength PyUnicode_GetMax PyUnicode_GetSize PyUnicode_InternFromString PyUnicode_InternImmortal
      PyUnicode_InternInPlace PyUnicode_IsIdentifier PyUnicode_Join PyUnicode_New PyUnicode_Partition
      PyUnicode_RPartition PyUnicode_RSplit PyUnicode_ReadChar PyUnicode_Replace PyUnicode_Resize PyUnicode_RichCompare
      PyUnicode_Split PyUnicode_Splitlines PyUnicode_Substring PyUnicode_Tailmatch PyUnicode_TransformDecimalToASCII
      PyUnicode_Translate PyUnicode_TranslateCharmap PyUnicode_Type PyUnicode_WriteChar PyVectorcall_Call
      PyWeakref_GetObject PyWeakref_NewProxy PyWeakref_NewRef PyWideStringList_Append PyWideStringList_Insert
      PyWrapperDescr_Type PyWrapper_New PyZip_Type Py_AddPendingCall Py_AtExit Py_BuildValue Py_BytesMain
      Py_BytesWarningFlag Py_CompileString Py_CompileStringExFlags Py_CompileStringFlags Py_CompileStringObject
      Py_DebugFlag Py_DecRef Py_DecodeLocale Py_DontWriteBytecodeFlag Py_EncodeLocale Py_EndInterpreter Py_Exit
      Py_ExitStatusException Py_FatalError Py_FdIsInteractive Py_FileSystemDefaultEncodeErrors
      Py_FileSystemDefaultEncoding Py_Finalize Py_FinalizeEx Py_FrozenFlag Py_GetArgcArgv Py_GetBuildInfo Py_GetCompiler
      Py_GetCopyright Py_GetExecPrefix Py_GetPath Py_GetPlatform Py_GetPrefix Py_GetProgramFullPath Py_GetProgramName
      Py_GetPythonHome Py_GetRecursionLimit Py_GetVersion Py_HasFileSystemDefaultEncoding Py_HashRandomizationFlag
      Py_IgnoreEnvironmentFlag Py_IncRef Py_Initialize Py_InitializeEx Py_InitializeFromConfig Py_InspectFlag
      Py_InteractiveFlag Py_IsInitialized Py_IsolatedFlag Py_Main Py_MakePendingCalls Py_NewInterpreter Py_NoSiteFlag
      Py_NoUserSiteDirectory Py_OptimizeFlag Py_PreInitialize Py_PreInitializeFromArgs Py_PreInitializeFromBytesArgs
      Py_QuietFlag Py_ReprEnter Py_ReprLeave Py_RunMain Py_SetPath Py_SetProgramName Py_SetPythonHome
      Py_SetRecursionLimit Py_SetStandardStreamEncoding Py_SymtableString Py_SymtableStringObject Py_UNICODE_strcat
      Py_UNICODE_strchr Py_UNICODE_strcmp Py_UNICODE_strcpy Py_UNICODE_strlen Py_UNICODE_strncmp Py_UNICODE_strncpy
      Py_UNICODE_strrchr Py_UTF8Mode Py_UnbufferedStdioFlag Py_UniversalNewlineFgets Py_VaBuildValue Py_VerboseFlag
      Py_hexdigits _PyAST_ExprAsUnicode _PyAST_GetDocString _PyAST_Optimize _PyAccu_Accumulate _PyAccu_Destroy
      _PyAccu_Finish _PyAccu_FinishAsList _PyAccu_Init _PyArg_BadArgument _PyArg_CheckPositional _PyArg_Fini
      _PyArg_NoKeywords _PyArg_NoPositional _PyArg_ParseStack _PyArg_ParseStackAndKeywords
      _PyArg_ParseStackAndKeywords_SizeT _PyArg_ParseStack_SizeT _PyArg_ParseTupleAndKeywordsFast
      _PyArg_ParseTupleAndKeywordsFast_SizeT _PyArg_ParseTupleAndKeywords_SizeT _PyArg_ParseTuple_SizeT
      _PyArg_Parse_SizeT _PyArg_UnpackKeywords _PyArg_UnpackStack _PyArg_VaParseTupleAndKeywordsFast
      _PyArg_VaParseTupleAndKeywordsFast_SizeT _PyArg_VaParseTupleAndKeywords_SizeT _PyArg_VaParse_SizeT
      _PyArgv_AsWstrList _PyAsyncGenASend_Type _PyAsyncGenAThrow_Type _PyAsyncGenValueWrapperNew
      _PyAsyncGenWrappedValue_Type _PyBuiltin_Init _PyBuiltins_AddExceptions _PyByteArray_empty_string
      _PyBytesIOBuffer_Type _PyBytesWriter_Alloc _PyBytesWriter_Dealloc _PyBytesWriter_Finish _PyBytesWriter_Init
      _PyBytesWriter_Prepare _PyBytesWriter_Resize _PyBytesWriter_WriteBytes _PyBytes_DecodeEscape _PyBytes_FormatEx
      _PyBytes_FromHex _PyBytes_Join _PyBytes_Resize _PyCFunction_DebugMallocStats _PyCFunction_FastCallDict
      _PyCode_CheckLineNumber _PyCode_ConstantKey _PyCode_GetExtra _PyCode_InitOpcache _PyCode_SetExtra
      _PyCodecInfo_GetIncrementalDecoder _PyCodecInfo_GetIncrementalEncoder _PyCodec_DecodeText _PyCodec_EncodeText
      _PyCodec_Forget _PyCodec_Lookup _PyCodec_LookupTextEncoding _PyComplex_FormatAdvancedWriter _PyConfig_Copy
      _PyConfig_InitCompatConfig _PyConfig_InitPathConfig _PyConfig_SetPyArgv _PyConfig_Write _PyConfig_WritePathConfig
      _PyContext_Fini _PyContext_Init _PyContext_NewHamtForTests _PyCoroWrapper_Type _PyCoro_GetAwaitableIter
      _PyCrossInterpreterData_Lookup _PyCrossInterpreterData_NewObject _PyCrossInterpreterData_RegisterClass
      _PyCrossInterpreterData_Release _PyDebugAllocatorStats _PyDictKeys_DecRef _PyDictView_Intersect _PyDictView_New
      _PyDict_CheckConsistency _PyDict_Contains _PyDict_DebugMallocStats _PyDict_DelItemId _PyDict_DelItemIf
      _PyDict_DelItem_KnownHash _PyDict_FromKeys _PyDict_GetItemId _PyDict_GetItemIdWithError
      _PyDict_GetItemStringWithError _PyDict_GetItem_KnownHash _PyDict_HasOnlyStringKeys _PyDict_KeysSize
      _PyDict_LoadGlobal _PyDict_MaybeUntrack _PyDict_MergeEx _PyDict_NewKeysForClass _PyDict_NewPresized _PyDict_Next
      _PyDict_Pop _PyDict_Pop_KnownHash _PyDict_SetItemId _PyDict_SetItem_KnownHash _PyDict_SizeOf
      _PyErr_BadInternalCall _PyErr_ChainExceptions _PyErr_CheckSignals _PyErr_Clear _PyErr_Display
      _PyErr_ExceptionMatches _PyErr_Fetch _PyErr_Format _PyErr_FormatFromCause _PyErr_GetTopmostException _PyErr_Init
      _PyErr_NormalizeException _PyErr_Print _PyErr_Restore _PyErr_SetKeyError _PyErr_SetNone _PyErr_SetObject
      _PyErr_SetString _PyErr_TrySetFromCause _PyErr_WarnUnawaitedCoroutine _PyErr_WriteUnraisableDefaultHook
      _PyErr_WriteUnraisableMsg _PyEval_AddPendingCall _PyEval_CallTracing _PyEval_EvalCodeWithName
      _PyEval_EvalFrameDefault _PyEval_Fini _PyEval_FiniThreads _PyEval_GetAsyncGenFinalizer
      _PyEval_GetAsyncGenFirstiter _PyEval_GetBuiltinId _PyEval_GetCoroutineOriginTrackingDepth
      _PyEval_GetSwitchInterval _PyEval_Initialize _PyEval_ReInitThreads _PyEval_RequestCodeExtraIndex
      _PyEval_SetAsyncGenFinalizer _PyEval_SetAsyncGenFirstiter _PyEval_SetCoroutineOriginTrackingDepth
      _PyEval_SetSwitchInterval _PyEval_SignalAsyncExc _PyEval_SignalReceived _PyEval_SliceIndex
      _PyEval_SliceIndexNotNone _PyExc_Fini _PyExc_Init _PyFaulthandler_Fini _PyFaulthandler_Init _PyFileIO_closed
      _PyFloat_DebugMallocStats _PyFloat_FormatAdvancedWriter _PyFloat_Init _PyFloat_Pack2 _PyFloat_Pack4 _PyFloat_Pack8
      _PyFloat_Unpack2 _PyFloat_Unpack4 _PyFloat_Unpack8 _PyFrame_DebugMallocStats _PyFrame_New_NoTrack
      _PyFunction_FastCallDict _PyFunction_Vectorcall _PyGC_CollectIfEnabled _PyGC_CollectNoFail _PyGC_Dump
      _PyGC_DumpShutdownStats _PyGC_Fini _PyGC_Initialize _PyGILState_Fini _PyGILState_GetInterpreterStateUnsafe
      _PyGILState_Init _PyGILState_Reinit _PyGen_FetchStopIterationValue _PyGen_Finalize _PyGen_Send
      _PyGen_SetStopIterationValue _PyGen_yf _PyHamtItems_Type _PyHamtKeys_Type _PyHamtValues_Type
      _PyHamt_ArrayNode_Type _PyHamt_Assoc _PyHamt_BitmapNode_Type _PyHamt_CollisionNode_Type _PyHamt_Eq _PyHamt_Find
      _PyHamt_Fini _PyHamt_Init _PyHamt_Len _PyHamt_New _PyHamt_NewIterItems _PyHamt_NewIterKeys _PyHamt_NewIterValues
      _PyHamt_Type _PyHamt_Without _PyHash_Fini _PyIOBase_check_closed _PyIOBase_check_readable _PyIOBase_check_seekable
      _PyIOBase_check_writable _PyIOBase_finalize _PyIO_Module _PyIO_empty_bytes _PyIO_empty_str _PyIO_find_line_ending
      _PyIO_get_locale_module _PyIO_get_module_state _PyIO_str_close _PyIO_str_closed _PyIO_str_decode _PyIO_str_encode
      _PyIO_str_fileno _PyIO_str_flush _PyIO_str_getstate _PyIO_str_isatty _PyIO_str_newlines _PyIO_str_nl
      _PyIO_str_peek _PyIO_str_read _PyIO_str_read1 _PyIO_str_readable _PyIO_str_readall _PyIO_str_readinto
      _PyIO_str_readline _PyIO_str_reset _PyIO_str_seek _PyIO_str_seekable _PyIO_str_setstate _PyIO_str_tell
      _PyIO_str_truncate _PyIO_str_writable _PyIO_str_write _PyIO_trap_eintr _PyImportHooks_Init _PyImportZip_Init
      _PyImport_AcquireLock _PyImport_AddModuleObject _PyImport_DynLoadFiletab _PyImport_FindBuiltin
      _PyImport_FindExtensionObject _PyImport_FindExtensionObjectEx _PyImport_FindSharedFuncptr _PyImport_Fini
      _PyImport_Fini2 _PyImport_FixupBuiltin _PyImport_FixupExtensionObject _PyImport_GetModuleId _PyImport_Init
      _PyImport_Inittab _PyImport_IsInitialized _PyImport_LoadDynamicModuleWithSpec _PyImport_ReInitLock
      _PyImport_ReleaseLock _PyImport_SetModule _PyImport_SetModuleString _PyIncrementalNewlineDecoder_decode
      _PyInterpreterID_LookUp _PyInterpreterID_New _PyInterpreterID_Type _PyInterpreterState_DeleteExceptMain
      _PyInterpreterState_Enable _PyInterpreterState_Get _PyInterpreterState_GetIDObject
      _PyInterpreterState_GetMainModule _PyInterpreterState_IDDecref _PyInterpreterState_IDIncref
      _PyInterpreterState_IDInitref _PyInterpreterState_LookUpID _PyInterpreterState_RequireIDRef
      _PyInterpreterState_RequiresIDRef _PyList_DebugMallocStats _PyList_Extend _PyLong_AsByteArray _PyLong_AsInt
      _PyLong_AsTime_t _PyLong_Copy _PyLong_DigitValue _PyLong_DivmodNear _PyLong_Format _PyLong_FormatAdvancedWriter
      _PyLong_FormatBytesWriter _PyLong_FormatWriter _PyLong_Frexp _PyLong_FromByteArray _PyLong_FromBytes
      _PyLong_FromGid _PyLong_FromNbIndexOrNbInt _PyLong_FromNbInt _PyLong_FromTime_t _PyLong_FromUid _PyLong_GCD
      _PyLong_Init _PyLong_Lshift _PyLong_New _PyLong_NumBits _PyLong_One _PyLong_Rshift _PyLong_Sign
      _PyLong_Size_t_Converter _PyLong_UnsignedInt_Converter _PyLong_UnsignedLongLong_Converter
      _PyLong_UnsignedLong_Converter _PyLong_UnsignedShort_Converter _PyLong_Zero _PyManagedBuffer_Type
      _PyMem_DumpTraceback _PyMem_GetAllocatorName _PyMem_GetCurrentAllocatorName _PyMem_RawStrdup _PyMem_RawWcsdup
      _PyMem_SetDefaultAllocator _PyMem_SetupAllocators _PyMem_Strdup _PyMethodDef_RawFastCallDict
      _PyMethodDef_RawFastCallKeywords _PyMethodWrapper_Type _PyMethod_DebugMallocStats _PyModuleSpec_IsInitializing
      _PyModule_Clear _PyModule_ClearDict _PyModule_CreateInitialized _PyNamespace_New _PyNamespace_Type
      _PyNode_FinalizeEndPos _PyNode_SizeOf _PyNone_Type _PyNotImplemented_Type _PyOS_GetOpt _PyOS_InterruptOccurred
      _PyOS_IsMainThread _PyOS_ReadlineTState _PyOS_ResetGetOpt _PyOS_URandom _PyOS_URandomNonblock
      _PyOS_mystrnicmp_hack _PyOS_optarg _PyOS_opterr _PyOS_optind _PyObjectDict_SetItem _PyObject_AssertFailed
      _PyObject_CallFunction_SizeT _PyObject_CallMethodId _PyObject_CallMethodIdObjArgs _PyObject_CallMethodId_SizeT
      _PyObject_CallMethod_SizeT _PyObject_Call_Prepend _PyObject_CheckConsistency _PyObject_CheckCrossInterpreterData
      _PyObject_DebugMallocStats _PyObject_DebugTypeStats _PyObject_Dump _PyObject_FastCallDict
      _PyObject_FastCall_Prepend _PyObject_GC_Calloc _PyObject_GC_Malloc _PyObject_GC_New _PyObject_GC_NewVar
      _PyObject_GC_Resize _PyObject_GenericGetAttrWithDict _PyObject_GenericSetAttrWithDict _PyObject_GetAttrId
      _PyObject_GetCrossInterpreterData _PyObject_GetDictPtr _PyObject_GetMethod _PyObject_HasAttrId _PyObject_HasLen
      _PyObject_IsAbstract _PyObject_IsFreed _PyObject_LookupAttr _PyObject_LookupAttrId _PyObject_LookupSpecial
      _PyObject_MakeTpCall _PyObject_New _PyObject_NewVar _PyObject_NextNotImplemented _PyObject_RealIsInstance
      _PyObject_RealIsSubclass _PyObject_SetAttrId _PyParser_Grammar _PyParser_TokenNames _PyPathConfig_Calculate
      _PyPathConfig_ClearGlobal _PyPathConfig_ComputeSysPath0 _PyPreCmdline_Clear _PyPreCmdline_Read
      _PyPreCmdline_SetArgv _PyPreCmdline_SetConfig _PyPreConfig_AsDict _PyPreConfig_GetConfig
      _PyPreConfig_InitCompatConfig _PyPreConfig_InitFromConfig _PyPreConfig_InitFromPreConfig _PyPreConfig_Read
      _PyPreConfig_Write _PyRuntime _PyRuntimeState_Fini _PyRuntimeState_Init _PyRuntimeState_ReInitThreads
      _PyRuntime_Finalize _PyRuntime_Initialize _PySequence_BytesToCharpArray _PySequence_IterSearch _PySet_Dummy
      _PySet_NextEntry _PySet_Update _PySignal_AfterFork _PySignal_Init _PySlice_FromIndices _PySlice_GetLongIndices
      _PyStack_AsDict _PyStack_UnpackDict _PyState_AddModule _PyState_ClearModules _PyStructSequence_Init
      _PySys_ClearAuditHooks _PySys_Create _PySys_GetObjectId _PySys_GetSizeOf _PySys_ImplCacheTag _PySys_ImplName
      _PySys_InitMain _PySys_ReadPreinitWarnOptions _PySys_ReadPreinitXOptions _PySys_SetObjectId
      _PySys_SetPreliminaryStderr _PyThreadState_DeleteExcept _PyThreadState_Init _PyThreadState_Prealloc
      _PyThreadState_Swap _PyThreadState_UncheckedGet _PyThread_CurrentFrames _PyThread_cond_after _PyThread_cond_init
      _PyTime_AsMicroseconds _PyTime_AsMilliseconds _PyTime_AsNanosecondsObject _PyTime_AsSecondsDouble
      _PyTime_AsTimespec _PyTime_AsTimeval _PyTime_AsTimevalTime_t _PyTime_AsTimeval_noraise
      _PyTime_FromMillisecondsObject _PyTime_FromNanoseconds _PyTime_FromNanosecondsObject _PyTime_FromSeconds
      _PyTime_FromSecondsObject _PyTime_FromTimespec _PyTime_FromTimeval _PyTime_GetMonotonicClock
      _PyTime_GetMonotonicClockWithInfo _PyTime_GetPerfCounter _PyTime_GetPerfCounterWithInfo _PyTime_GetSystemClock
      _PyTime_GetSystemClockWithInfo _PyTime_Init _PyTime_MulDiv _PyTime_ObjectToTime_t _PyTime_ObjectToTimespec
      _PyTime_ObjectToTimeval _PyTime_gmtime _PyTime_localtime _PyTraceBack_FromFrame _PyTraceMalloc_Fini
      _PyTraceMalloc_GetTraceback _PyTraceMalloc_Init _PyTraceMalloc_NewReference _PyTraceback_Add
      _PyTrash_deposit_object _PyTrash_destroy_chain _PyTrash_thread_deposit_object _PyTrash_thread_destroy_chain
      _PyTuple_DebugMallocStats _PyTuple_FromArray _PyTuple_MaybeUntrack _PyTuple_Resize _PyType_CalculateMetaclass
      _PyType_CheckConsistency _PyType_Fini _PyType_GetDocFromInternalDoc _PyType_GetTextSignatureFromInternalDoc
      _PyType_Lookup _PyType_LookupId _PyType_Name _PyTypes_Init _PyUnicodeTranslateError_Create
      _PyUnicodeWriter_Dealloc _PyUnicodeWriter_Finish _PyUnicodeWriter_Init _PyUnicodeWriter_PrepareInternal
      _PyUnicodeWriter_PrepareKindInternal _PyUnicodeWriter_WriteASCIIString _PyUnicodeWriter_WriteChar
      _PyUnicodeWriter_WriteLatin1String _PyUnicodeWriter_WriteStr _PyUnicodeWriter_WriteSubstring
      _PyUnicode_AsASCIIString _PyUnicode_AsKind _PyUnicode_AsLatin1String _PyUnicode_AsUTF8String _PyUnicode_AsUnicode
      _PyUnicode_CheckConsistency _PyUnicode_ClearStaticStrings _PyUnicode_Copy _PyUnicode_DecodeUnicodeEscape
      _PyUnicode_EQ _PyUnicode_EncodeCharmap _PyUnicode_EncodeUTF16 _PyUnicode_EncodeUTF32 _PyUnicode_EncodeUTF7
      _PyUnicode_EqualToASCIIId _PyUnicode_EqualToASCIIString _PyUnicode_ExtendedCase _PyUnicode_FastCopyCharacters
      _PyUnicode_FastFill _PyUnicode_FindMaxChar _PyUnicode_Fini _PyUnicode_FormatAdvancedWriter _PyUnicode_FormatLong
      _PyUnicode_FromASCII _PyUnicode_FromId _PyUnicode_Init _PyUnicode_InitEncodings _PyUnicode_InsertThousandsGrouping
      _PyUnicode_IsAlpha _PyUnicode_IsCaseIgnorable _PyUnicode_IsCased _PyUnicode_IsDecimalDigit _PyUnicode_IsDigit
      _PyUnicode_IsLinebreak _PyUnicode_IsLowercase _PyUnicode_IsNumeric _PyUnicode_IsPrintable _PyUnicode_IsTitlecase
      _PyUnicode_IsUppercase _PyUnicode_IsWhitespace _PyUnicode_IsXidContinue _PyUnicode_IsXidStart _PyUnicode_JoinArray
      _PyUnicode_Ready _PyUnicode_ToDecimalDigit _PyUnicode_ToDigit _PyUnicode_ToFoldedFull _PyUnicode_ToLowerFull
      _PyUnicode_ToLowercase _PyUnicode_ToNumeric _PyUnicode_ToTitleFull _PyUnicode_ToTitlecase _PyUnicode_ToUpperFull
      _PyUnicode_ToUppercase _PyUnicode_TransformDecimalAndSpaceToASCII _PyUnicode_TypeRecords _PyUnicode_XStrip
      _PyWarnings_Fini _PyWarnings_Init _PyWeakref_CallableProxyType _PyWeakref_ClearRef _PyWeakref_GetWeakrefCount
      _PyWeakref_ProxyType _PyWeakref_RefType _PyWideStringList_AsList _PyWideStringList_Clear _PyWideStringList_Copy
      _PyWideStringList_Extend _Py_AnnAssign _Py_Assert _Py_Assign _Py_AsyncFor _Py_AsyncFunctionDef _Py_AsyncWith
      _Py_Attribute _Py_AugAssign _Py_Await _Py_BinOp _Py_BoolOp _Py_Break _Py_BreakPoint _Py_BuildValue_SizeT _Py_Call
      _Py_CheckFunctionResult _Py_CheckRecursionLimit _Py_CheckRecursiveCall _Py_ClassDef _Py_ClearArgcArgv
      _Py_ClearFileSystemEncoding _Py_ClearStandardStreamEncoding _Py_CoerceLegacyLocale _Py_Compare _Py_Constant
      _Py_Continue _Py_Dealloc _Py_DecodeLocaleEx _Py_DecodeUTF8Ex _Py_DecodeUTF8_surrogateescape _Py_Delete _Py_Dict
      _Py_DictComp _Py_DisplaySourceLine _Py_DumpASCII _Py_DumpDecimal _Py_DumpHexadecimal _Py_DumpPathConfig
      _Py_DumpTraceback _Py_DumpTracebackThreads _Py_EllipsisObject _Py_EncodeLocaleEx _Py_EncodeLocaleRaw
      _Py_EncodeUTF8Ex _Py_ExceptHandler _Py_Expr _Py_Expression _Py_ExtSlice _Py_FalseStruct _Py_FindEnvConfigValue
      _Py_FinishPendingCalls _Py_For _Py_FormattedValue _Py_FreeCharPArray _Py_FunctionDef _Py_FunctionType
      _Py_GeneratorExp _Py_GetAllocatedBlocks _Py_GetConfigsAsDict _Py_GetEnv _Py_GetErrorHandler _Py_GetForceASCII
      _Py_GetLocaleconvNumeric _Py_Gid_Converter _Py_Global _Py_HandleSystemExit _Py_HasFileSystemDefaultEncodeErrors
      _Py_HashBytes _Py_HashDouble _Py_HashPointer _Py_HashRandomization_Fini _Py_HashRandomization_Init _Py_HashSecret
      _Py_If _Py_IfExp _Py_Import _Py_ImportFrom _Py_Index _Py_InitializeMain _Py_Interactive _Py_IsCoreInitialized
      _Py_IsFinalizing _Py_IsLocaleCoercionTarget _Py_JoinedStr _Py_KeyedHash _Py_Lambda _Py_LegacyLocaleDetected
      _Py_List _Py_ListComp _Py_M__importlib_bootstrap _Py_M__importlib_bootstrap_external _Py_M__zipimport _Py_Mangle
      _Py_Module _Py_Name _Py_NamedExpr _Py_NoneStruct _Py_Nonlocal _Py_NotImplementedStruct _Py_PackageContext _Py_Pass
      _Py_PreInitializeFromConfig _Py_PreInitializeFromPyArgv _Py_PyAtExit _Py_Raise _Py_ResetForceASCII
      _Py_RestoreSignals _Py_Return _Py_Set _Py_SetComp _Py_SetFileSystemEncoding _Py_SetLocaleFromEnv
      _Py_SetProgramFullPath _Py_Sigset_Converter _Py_Slice _Py_SourceAsString _Py_Starred _Py_Subscript _Py_Suite
      _Py_SwappedOp _Py_SymtableStringObjectFlags _Py_TrueStruct _Py_Try _Py_Tuple _Py_TypeIgnore _Py_Uid_Converter
      _Py_UnaryOp _Py_UnhandledKeyboardInterrupt _Py_VaBuildStack _Py_VaBuildStack_SizeT _Py_VaBuildValue_SizeT
      _Py_While _Py_With _Py_Yield _Py_YieldFrom _Py_abstract_hack _Py_add_one_to_index_C _Py_add_one_to_index_F
      _Py_alias _Py_arg _Py_arguments _Py_ascii_whitespace _Py_asdl_int_seq_new _Py_asdl_seq_new _Py_bytes_capitalize
      _Py_bytes_contains _Py_bytes_count _Py_bytes_endswith _Py_bytes_find _Py_bytes_index _Py_bytes_isalnum
      _Py_bytes_isalpha _Py_bytes_isascii _Py_bytes_isdigit _Py_bytes_islower _Py_bytes_isspace _Py_bytes_istitle
      _Py_bytes_isupper _Py_bytes_lower _Py_bytes_maketrans _Py_bytes_rfind _Py_bytes_rindex _Py_bytes_startswith
      _Py_bytes_swapcase _Py_bytes_title _Py_bytes_upper _Py_c_abs _Py_c_diff _Py_c_neg _Py_c_pow _Py_c_prod _Py_c_quot
      _Py_c_sum _Py_capitalize__doc__ _Py_comprehension _Py_convert_optional_to_ssize_t _Py_count__doc__ _Py_ctype_table
      _Py_ctype_tolower _Py_ctype_toupper _Py_device_encoding _Py_dg_dtoa _Py_dg_freedtoa _Py_dg_infinity _Py_dg_stdnan
      _Py_dg_strtod _Py_dup _Py_endswith__doc__ _Py_find__doc__ _Py_fopen _Py_fopen_obj _Py_fstat _Py_fstat_noraise
      _Py_get_387controlword _Py_get_blocking _Py_get_env_flag _Py_get_inheritable _Py_get_xoption _Py_gitidentifier
      _Py_gitversion _Py_global_config_int_max_str_digits _Py_hashtable_clear _Py_hashtable_compare_direct
      _Py_hashtable_copy _Py_hashtable_destroy _Py_hashtable_foreach _Py_hashtable_get _Py_hashtable_get_entry
      _Py_hashtable_hash_ptr _Py_hashtable_new _Py_hashtable_new_full _Py_hashtable_pop _Py_hashtable_set
      _Py_hashtable_size _Py_index__doc__ _Py_isalnum__doc__ _Py_isalpha__doc__ _Py_isascii__doc__ _Py_isdigit__doc__
      _Py_islower__doc__ _Py_isspace__doc__ _Py_istitle__doc__ _Py_isupper__doc__ _Py_keyword _Py_lower__doc__
      _Py_maketrans__doc__ _Py_normalize_encoding _Py_open _Py_open_cloexec_works _Py_open_noraise _Py_parse_inf_or_nan
      _Py_path_config _Py_read _Py_rfind__doc__ _Py_rindex__doc__ _Py_set_387controlword _Py_set_blocking
      _Py_set_inheritable _Py_set_inheritable_async_safe _Py_startswith__doc__ _Py_stat _Py_str_to_int _Py_strhex
      _Py_strhex_bytes _Py_strhex_bytes_with_sep _Py_strhex_with_sep _Py_string_to_number_with_underscores
      _Py_swapcase__doc__ _Py_title__doc__ _Py_tracemalloc_config _Py_upper__doc__ _Py_wfopen _Py_wgetcwd _Py_withitem
      _Py_wreadlink _Py_wrealpath _Py_write _Py_write_noraise
  - python: "3.9"
    adds:
      PyBuffer_SizeFromFormat PyCMethod_New PyCMethod_Type PyFrame_GetBack PyFrame_GetCode PyInit__peg_parser
      PyInterpreterState_Get PyModule_AddType PyObject_CallNoArgs PyObject_CheckBuffer PyObject_GC_IsFinalized
      PyObject_GC_IsTracked PyObject_GET_WEAKREFS_LISTPTR PyObject_IS_GC PyObject_VectorcallDict
      PyObject_VectorcallMethod PyPegen_ASTFromFileObject PyPegen_ASTFromFilename PyPegen_ASTFromString
      PyPegen_ASTFromStringObject PyThreadState_GetFrame PyThreadState_GetID PyThreadState_GetInterpreter
      PyType_FromModuleAndSpec PyType_GetModule PyType_GetModuleState Py_EnterRecursiveCall Py_GenericAlias
      Py_GenericAliasType Py_LeaveRecursiveCall _PyArg_NoKwnames _PyBytes_DecodeEscape2 _PyErr_ChainStackItem
      _PyErr_CheckSignalsTstate _PyErr_FormatFromCauseTstate _PyErr_GetExcInfo _PyErr_NoMemory _PyEval_SetProfile
      _PyEval_SetTrace _PyGC_InitState _PyInterpreterState_GetConfig _PyInterpreterState_GetEvalFrameFunc
      _PyInterpreterState_SetEvalFrameFunc _PyObject_Call _PyObject_FastCallDictTstate _PyObject_FunctionStr
      _PyThreadState_DeleteCurrent _PyThreadState_GetDict _PyThread_at_fork_reinit _PyTrash_begin _PyTrash_end
      _PyUnicode_DecodeRawUnicodeEscapeStateful _PyUnicode_DecodeUnicodeEscapeInternal
      _PyUnicode_DecodeUnicodeEscapeInternal2 _PyUnicode_DecodeUnicodeEscapeStateful _PyUnicode_ScanIdentifier
      _Py_FatalErrorFormat _Py_FatalErrorFunc _Py_FatalError_TstateNULL _Py_GetConfig _Py_HashPointerRaw
      _Py_NewInterpreter _Py_NewReference _Py_abspath _Py_bit_length _Py_hashtable_steal _Py_isabs
    drops:
      PyAST_Check PyAST_Compile PyAST_mod2obj PyAST_obj2mod PyAsyncGen_ClearFreeLists PyAsyncGen_Fini
      PyBufferedIOBase_Type PyBufferedRWPair_Type PyBufferedRandom_Type PyBufferedReader_Type PyBufferedWriter_Type
      PyBytesIO_Type PyBytes_Fini PyCFunction_ClearFreeList PyCFunction_Fini PyCFunction_New PyCompileString
      PyContextTokenMissing_Type PyContext_ClearFreeList PyDict_ClearFreeList PyDict_Fini PyErr_Warn PyFileIO_Type
      PyFloat_ClearFreeList PyFloat_Fini PyFrame_ClearFreeList PyFrame_Fini PyGen_NeedsFinalizing
      PyGrammar_AddAccelerators PyGrammar_FindDFA PyGrammar_LabelRepr PyGrammar_RemoveAccelerators PyIOBase_Type
      PyImport_Cleanup PyIncrementalNewlineDecoder_Type PyList_ClearFreeList PyList_Fini PyLong_Fini
      PyMethod_ClearFreeList PyMethod_Fini PyModule_GetWarningsModule PyNumber_AsOff_t PyNumber_InMatrixMultiply
      PyOS_FiniInterrupts PyOS_StdioReadline PyParser_AddToken PyParser_Delete PyParser_New PyRawIOBase_Type
      PySet_ClearFreeList PySet_Fini PySignal_SetWakeupFd PySlice_Fini PyStringIO_Type PyStructSequence_UnnamedField
      PyTextIOBase_Type PyTextIOWrapper_Type PyTokenizer_FindEncoding PyTokenizer_FindEncodingFilename PyTokenizer_Free
      PyTokenizer_FromFile PyTokenizer_FromString PyTokenizer_FromUTF8 PyTokenizer_Get PyTuple_ClearFreeList
      PyTuple_Fini PyUnicode_ClearFreeList _PyAST_ExprAsUnicode _PyArg_Fini _PyAsyncGenValueWrapperNew _PyBuiltin_Init
      _PyBuiltins_AddExceptions _PyCFunction_DebugMallocStats _PyCFunction_FastCallDict _PyCode_InitOpcache
      _PyConfig_Copy _PyConfig_InitPathConfig _PyConfig_SetPyArgv _PyConfig_Write _PyConfig_WritePathConfig
      _PyContext_Fini _PyContext_Init _PyCoro_GetAwaitableIter _PyDictKeys_DecRef _PyDict_FromKeys _PyDict_KeysSize
      _PyDict_LoadGlobal _PyDict_NewKeysForClass _PyDict_Pop_KnownHash _PyErr_Init _PyErr_WarnUnawaitedCoroutine
      _PyErr_WriteUnraisableDefaultHook _PyEval_Fini _PyEval_FiniThreads _PyEval_Initialize _PyEval_ReInitThreads
      _PyExc_Fini _PyExc_Init _PyFaulthandler_Fini _PyFaulthandler_Init _PyFileIO_closed _PyFloat_Init
      _PyFrame_New_NoTrack _PyFunction_FastCallDict _PyGC_Dump _PyGC_DumpShutdownStats _PyGC_Fini _PyGC_Initialize
      _PyGILState_Fini _PyGILState_Init _PyGen_yf _PyHamt_Assoc _PyHamt_Eq _PyHamt_Find _PyHamt_Fini _PyHamt_Init
      _PyHamt_Len _PyHamt_New _PyHamt_NewIterItems _PyHamt_NewIterKeys _PyHamt_NewIterValues _PyHamt_Without
      _PyHash_Fini _PyIOBase_check_closed _PyIOBase_check_readable _PyIOBase_check_seekable _PyIOBase_check_writable
      _PyIOBase_finalize _PyIO_Module _PyIO_empty_bytes _PyIO_empty_str _PyIO_find_line_ending _PyIO_get_locale_module
      _PyIO_get_module_state _PyIO_str_close _PyIO_str_closed _PyIO_str_decode _PyIO_str_encode _PyIO_str_fileno
      _PyIO_str_flush _PyIO_str_getstate _PyIO_str_isatty _PyIO_str_newlines _PyIO_str_nl _PyIO_str_peek _PyIO_str_read
      _PyIO_str_read1 _PyIO_str_readable _PyIO_str_readall _PyIO_str_readinto _PyIO_str_readline _PyIO_str_reset
      _PyIO_str_seek _PyIO_str_seekable _PyIO_str_setstate _PyIO_str_tell _PyIO_str_truncate _PyIO_str_writable
      _PyIO_str_write _PyIO_trap_eintr _PyImportHooks_Init _PyImportZip_Init _PyImport_AddModuleObject
      _PyImport_DynLoadFiletab _PyImport_FindBuiltin _PyImport_FindExtensionObjectEx _PyImport_FindSharedFuncptr
      _PyImport_Fini _PyImport_Fini2 _PyImport_Init _PyImport_Inittab _PyImport_LoadDynamicModuleWithSpec
      _PyImport_ReInitLock _PyIncrementalNewlineDecoder_decode _PyInterpreterState_Get _PyLong_Init _PyMem_DumpTraceback
      _PyMethodDef_RawFastCallDict _PyMethodDef_RawFastCallKeywords _PyMethod_DebugMallocStats _PyNode_FinalizeEndPos
      _PyOS_GetOpt _PyOS_ResetGetOpt _PyOS_mystrnicmp_hack _PyOS_optarg _PyOS_opterr _PyOS_optind _PyObjectDict_SetItem
      _PyObject_FastCallDict _PyObject_FastCall_Prepend _PyPathConfig_Calculate _PyPathConfig_ClearGlobal
      _PyPathConfig_ComputeSysPath0 _PyPreCmdline_Clear _PyPreCmdline_Read _PyPreCmdline_SetArgv _PyPreCmdline_SetConfig
      _PyPreConfig_AsDict _PyPreConfig_GetConfig _PyPreConfig_InitFromConfig _PyPreConfig_InitFromPreConfig
      _PyPreConfig_Read _PyPreConfig_Write _PySignal_Init _PyStack_UnpackDict _PyState_ClearModules
      _PyStructSequence_Init _PySys_ClearAuditHooks _PySys_Create _PySys_ImplCacheTag _PySys_ImplName _PySys_InitMain
      _PySys_ReadPreinitWarnOptions _PySys_ReadPreinitXOptions _PySys_SetPreliminaryStderr _PyThread_cond_after
      _PyThread_cond_init _PyTraceBack_FromFrame _PyTraceMalloc_Fini _PyTraceMalloc_Init _PyTuple_FromArray _PyType_Fini
      _PyTypes_Init _PyUnicode_AsKind _PyUnicode_ClearStaticStrings _PyUnicode_DecodeUnicodeEscape
      _PyUnicode_ExtendedCase _PyUnicode_Fini _PyUnicode_Init _PyUnicode_InitEncodings _PyUnicode_TypeRecords
      _PyWarnings_Fini _Py_AnnAssign _Py_Assert _Py_Assign _Py_AsyncFor _Py_AsyncFunctionDef _Py_AsyncWith _Py_Attribute
      _Py_AugAssign _Py_Await _Py_BinOp _Py_BoolOp _Py_Break _Py_Call _Py_ClassDef _Py_ClearFileSystemEncoding
      _Py_Compare _Py_Constant _Py_Continue _Py_Delete _Py_Dict _Py_DictComp _Py_DumpASCII _Py_DumpDecimal
      _Py_DumpHexadecimal _Py_DumpPathConfig _Py_DumpTraceback _Py_DumpTracebackThreads _Py_ExceptHandler _Py_Expr
      _Py_Expression _Py_ExtSlice _Py_FindEnvConfigValue _Py_FinishPendingCalls _Py_For _Py_FormattedValue
      _Py_FunctionDef _Py_FunctionType _Py_GeneratorExp _Py_Global _Py_HasFileSystemDefaultEncodeErrors
      _Py_HashRandomization_Fini _Py_HashRandomization_Init _Py_If _Py_IfExp _Py_Import _Py_ImportFrom _Py_Index
      _Py_Interactive _Py_JoinedStr _Py_KeyedHash _Py_Lambda _Py_List _Py_ListComp _Py_M__importlib_bootstrap
      _Py_M__importlib_bootstrap_external _Py_M__zipimport _Py_Module _Py_Name _Py_NamedExpr _Py_Nonlocal _Py_Pass
      _Py_Raise _Py_Return _Py_Set _Py_SetComp _Py_SetFileSystemEncoding _Py_Slice _Py_Starred _Py_Subscript _Py_Suite
      _Py_Try _Py_Tuple _Py_TypeIgnore _Py_UnaryOp _Py_While _Py_With _Py_Yield _Py_YieldFrom _Py_abstract_hack
      _Py_alias _Py_arg _Py_arguments _Py_asdl_int_seq_new _Py_asdl_seq_new _Py_bytes_capitalize _Py_bytes_contains
      _Py_bytes_count _Py_bytes_endswith _Py_bytes_find _Py_bytes_index _Py_bytes_isalnum _Py_bytes_isalpha
      _Py_bytes_isascii _Py_bytes_isdigit _Py_bytes_islower _Py_bytes_isspace _Py_bytes_istitle _Py_bytes_isupper
      _Py_bytes_lower _Py_bytes_maketrans _Py_bytes_rfind _Py_bytes_rindex _Py_bytes_startswith _Py_bytes_swapcase
      _Py_bytes_title _Py_bytes_upper _Py_capitalize__doc__ _Py_comprehension _Py_count__doc__ _Py_endswith__doc__
      _Py_find__doc__ _Py_global_config_int_max_str_digits _Py_hashtable_copy _Py_hashtable_get_entry _Py_hashtable_pop
      _Py_index__doc__ _Py_isalnum__doc__ _Py_isalpha__doc__ _Py_isascii__doc__ _Py_isdigit__doc__ _Py_islower__doc__
      _Py_isspace__doc__ _Py_istitle__doc__ _Py_isupper__doc__ _Py_keyword _Py_lower__doc__ _Py_maketrans__doc__
      _Py_normalize_encoding _Py_open_cloexec_works _Py_rfind__doc__ _Py_rindex__doc__ _Py_startswith__doc__
      _Py_swapcase__doc__ _Py_title__doc__ _Py_upper__doc__ _Py_withitem
  - python: "3.10"
    adds:
      PyAIter_Check PyCFunction_New PyCodec_Unregister PyDescr_IsData PyErr_RangedSyntaxLocationObject
      PyErr_SetInterruptEx PyExc_EncodingWarning PyGC_Disable PyGC_Enable PyGC_IsEnabled PyIter_Send
      PyModule_AddObjectRef PyObject_GetAIter Py_Is Py_IsFalse Py_IsNone Py_IsTrue Py_NewRef Py_XNewRef _PyAST_Compile
      _PyArena_AddPyObject _PyArena_Free _PyArena_Malloc _PyArena_New _PyConfig_AsDict _PyConfig_FromDict
      _PyDict_ContainsId _PyDict_Contains_KnownHash _PyErr_ProgramDecodedTextObject _PyImport_GetModuleAttr
      _PyImport_GetModuleAttrString _PyInterpreterState_GetConfigCopy _PyInterpreterState_SetConfig
      _PyLong_FileDescriptor_Converter _PyNumber_Index _PyRun_AnyFileObject _PyRun_InteractiveLoopObject
      _PyRun_SimpleFileObject _PyStructSequence_InitType _PyThread_CurrentExceptions _PyTrash_cond
      _PyType_GetModuleByDef _PyUnicode_WideCharString_Converter _PyUnicode_WideCharString_Opt_Converter _Py_DecRef
      _Py_DumpExtensionModules _Py_FdIsInteractive _Py_GetLocaleEncoding _Py_GetLocaleEncodingObject _Py_IncRef
      _Py_UTF8_Edit_Cost _Py_closerange
    drops:
      PyAST_CompileEx PyAST_CompileObject PyAST_FromNode PyAST_FromNodeObject PyAST_Validate PyArena_AddPyObject
      PyArena_Free PyArena_Malloc PyArena_New PyFuture_FromAST PyFuture_FromASTObject PyInit__peg_parser
      PyLong_FromUnicode PyNode_AddChild PyNode_Compile PyNode_Free PyNode_New PyOS_InitInterrupts PyParser_ASTFromFile
      PyParser_ASTFromFileObject PyParser_ASTFromString PyParser_ASTFromStringObject PyParser_ClearError
      PyParser_ParseFile PyParser_ParseFileFlags PyParser_ParseFileFlagsEx PyParser_ParseFileObject PyParser_ParseString
      PyParser_ParseStringFlags PyParser_ParseStringFlagsFilename PyParser_ParseStringFlagsFilenameEx
      PyParser_ParseStringObject PyParser_SetError PyParser_SimpleParseFile PyParser_SimpleParseFileFlags
      PyParser_SimpleParseString PyParser_SimpleParseStringFlags PyParser_SimpleParseStringFlagsFilename
      PyPegen_ASTFromFileObject PyPegen_ASTFromFilename PyPegen_ASTFromString PyPegen_ASTFromStringObject PySTEntry_Type
      PyST_GetScope PySymtable_Build PySymtable_BuildObject PySymtable_Free PyUnicode_AsUnicodeCopy PyUnicode_GetMax
      Py_SymtableString Py_SymtableStringObject Py_UNICODE_strcat Py_UNICODE_strchr Py_UNICODE_strcmp Py_UNICODE_strcpy
      Py_UNICODE_strlen Py_UNICODE_strncmp Py_UNICODE_strncpy Py_UNICODE_strrchr _PyAST_GetDocString _PyAST_Optimize
      _PyCodec_Forget _PyDict_Contains _PyDict_GetItemId _PyEval_EvalCodeWithName _PyGC_CollectIfEnabled
      _PyGC_CollectNoFail _PyGC_InitState _PyGILState_Reinit _PyGen_Send _PyInterpreterState_DeleteExceptMain
      _PyLong_FromNbIndexOrNbInt _PyLong_FromNbInt _PyLong_One _PyLong_Zero _PyNode_SizeOf _PyObject_HasAttrId
      _PyParser_Grammar _PyRuntimeState_ReInitThreads _PySignal_AfterFork _PyTime_Init _PyTraceMalloc_NewReference
      _Py_CheckRecursionLimit _Py_DecodeUTF8Ex _Py_DecodeUTF8_surrogateescape _Py_EncodeUTF8Ex _Py_Mangle _Py_PyAtExit
      _Py_SymtableStringObjectFlags _Py_bit_length _Py_fopen
  - python: "3.11"
    adds:
      PyCode_Addr2Location PyCode_GetCellvars PyCode_GetCode PyCode_GetFreevars PyCode_GetVarnames
      PyErr_GetHandledException PyErr_SetHandledException PyExc_BaseExceptionGroup PyFloat_Pack2 PyFloat_Pack4
      PyFloat_Pack8 PyFloat_Unpack2 PyFloat_Unpack4 PyFloat_Unpack8 PyFrame_GetBuiltins PyFrame_GetGenerator
      PyFrame_GetGlobals PyFrame_GetLasti PyFrame_GetLocals PyInit__tokenize PyObject_CallOneArg PyObject_Vectorcall
      PyStructSequence_UnnamedField PyThreadState_EnterTracing PyThreadState_LeaveTracing PyType_GetModuleByDef
      PyType_GetName PyType_GetQualName PyType_SUPPORTS_WEAKREFS PyVectorcall_Function Py_FrozenMain Py_GETENV
      Py_Version _PyArg_UnpackKeywordsWithVararg _PyBytes_Find _PyBytes_Repeat _PyBytes_ReverseFind _PyCode_New
      _PyCode_Validate _PyDeadline_Get _PyDeadline_Init _PyDict_GetItemWithError _PyErr_GetHandledException
      _PyErr_SetHandledException _PyErr_StackItemToExcInfoTuple _PyEval_GetBuiltin _PyFrame_IsEntryFrame
      _PyImport_FrozenBootstrap _PyImport_FrozenStdlib _PyImport_FrozenTest _PyModule_Add _PyObject_CallMethod
      _PyObject_FastCall _PyObject_GetState _PyObject_LookupSpecialId _PyPathConfig_ClearGlobal
      _PyStructSequence_NewType _PySys_GetAttr _PyThreadState_SetCurrent _PyTime_Add _PyTime_AsNanoseconds
      _PyTime_AsTimespec_clamp _PyTime_AsTimeval_clamp _PyTraceBack_FromFrame _PyTraceBack_Print_Indented
      _PyUnicode_Equal _Py_DecodeUTF8Ex _Py_DecodeUTF8_surrogateescape _Py_DumpASCII _Py_DumpDecimal _Py_DumpHexadecimal
      _Py_DumpTraceback _Py_DumpTracebackThreads _Py_EncodeUTF8Ex _Py_FatalRefcountErrorFunc _Py_Get_Getpath_CodeObject
      _Py_HasFileSystemDefaultEncodeErrors _Py_UniversalNewlineFgetsWithSize _Py_WriteIndent _Py_WriteIndentedMargin
      _Py_normpath
    drops:
      PyFrame_BlockPop PyFrame_BlockSetup PyUnicodeEncodeError_Create PyUnicodeTranslateError_Create PyUnicode_Encode
      PyUnicode_EncodeASCII PyUnicode_EncodeCharmap PyUnicode_EncodeDecimal PyUnicode_EncodeLatin1
      PyUnicode_EncodeRawUnicodeEscape PyUnicode_EncodeUTF16 PyUnicode_EncodeUTF32 PyUnicode_EncodeUTF7
      PyUnicode_EncodeUTF8 PyUnicode_EncodeUnicodeEscape PyUnicode_TransformDecimalToASCII PyUnicode_TranslateCharmap
      _PyComplex_FormatAdvancedWriter _PyEval_CallTracing _PyEval_GetAsyncGenFinalizer _PyEval_GetAsyncGenFirstiter
      _PyEval_GetCoroutineOriginTrackingDepth _PyEval_SetAsyncGenFinalizer _PyEval_SetAsyncGenFirstiter
      _PyEval_SetCoroutineOriginTrackingDepth _PyFloat_Pack2 _PyFloat_Pack4 _PyFloat_Pack8 _PyFloat_Unpack2
      _PyFloat_Unpack4 _PyFloat_Unpack8 _PyFrame_DebugMallocStats _PyHamtItems_Type _PyHamtKeys_Type _PyHamtValues_Type
      _PyHamt_ArrayNode_Type _PyHamt_BitmapNode_Type _PyHamt_CollisionNode_Type _PyHamt_Type
      _PyImport_FindExtensionObject _PyObject_GC_Calloc _PyObject_GC_Malloc _PySys_GetObjectId _PySys_SetObjectId
      _PyTime_AsTimeval_noraise _PyTrash_deposit_object _PyTrash_destroy_chain _PyTrash_thread_deposit_object
      _PyTrash_thread_destroy_chain _PyType_GetModuleByDef _Py_abspath _Py_get_387controlword _Py_isabs _Py_path_config
      _Py_set_387controlword
  - python: "3.12"
    adds:
      PyCode_AddWatcher PyCode_ClearWatcher PyDict_AddWatcher PyDict_ClearWatcher PyDict_Unwatch PyDict_Watch
      PyErr_DisplayException PyErr_GetRaisedException PyErr_SetRaisedException PyEval_SetProfileAllThreads
      PyEval_SetTraceAllThreads PyException_GetArgs PyException_SetArgs PyFrame_GetVar PyFrame_GetVarString
      PyFunction_AddWatcher PyFunction_ClearWatcher PyFunction_SetVectorcall PyGen_GetCode PyInit__typing
      PyObject_GetItemData PyObject_GetTypeData PyType_AddWatcher PyType_ClearWatcher PyType_FromMetaclass
      PyType_GetDict PyType_GetTypeDataSize PyType_Unwatch PyType_Watch PyUnstable_Code_GetExtra PyUnstable_Code_New
      PyUnstable_Code_NewWithPosOnlyArgs PyUnstable_Code_SetExtra PyUnstable_Eval_RequestCodeExtraIndex
      PyUnstable_Exc_PrepReraiseStar PyUnstable_GC_VisitObjects PyUnstable_InterpreterFrame_GetCode
      PyUnstable_InterpreterFrame_GetLasti PyUnstable_InterpreterFrame_GetLine PyUnstable_Long_CompactValue
      PyUnstable_Long_IsCompact PyUnstable_Object_GC_NewWithExtraData PyUnstable_PerfMapState_Fini
      PyUnstable_PerfMapState_Init PyUnstable_Type_AssignVersionTag PyUnstable_WritePerfMapEntry PyVectorcall_NARGS
      Py_NewInterpreterFromConfig _PyBufferWrapper_Type _PyCompile_Assemble _PyCompile_CodeGen _PyCompile_OptimizeCfg
      _PyCrossInterpreterData_Clear _PyCrossInterpreterData_Init _PyCrossInterpreterData_InitWithSize
      _PyCrossInterpreterData_ReleaseAndRawFree _PyCrossInterpreterData_UnregisterClass _PyErr_ChainExceptions1
      _PyErr_DisplayException _PyErr_SetFromPyStatus _PyErr_SetLocaleString _PyEval_MakePendingCalls
      _PyExc_CreateExceptionGroup _PyExc_PrepReraiseStar _PyException_AddNote
      _PyImport_CheckSubinterpIncompatibleExtensionAllowed _PyImport_ClearExtension _PyInterpreterState_HasFeature
      _PyInterpreterState_IsRunningMain _PyInterpreterState_SetNotRunningMain _PyInterpreterState_SetRunningMain
      _PyLong_FromDigits _PyObject_ClearManagedDict _PyObject_VisitManagedDict _PySys_Audit _PySys_GetOptionalAttr
      _PySys_GetOptionalAttrString _PySys_GetRequiredAttr _PySys_GetRequiredAttrString _PySys_SetAttr
      _PyThreadState_Bind _PyThreadState_GetCurrent _PyThreadState_New _PyTime_FromMicrosecondsClamp _PyToken_OneChar
      _PyToken_ThreeChars _PyToken_TwoChars _PyTraceMalloc_ClearTraces _PyTraceMalloc_GetMemory
      _PyTraceMalloc_GetObjectTraceback _PyTraceMalloc_GetTracebackLimit _PyTraceMalloc_GetTracedMemory
      _PyTraceMalloc_GetTraces _PyTraceMalloc_Init _PyTraceMalloc_IsTracing _PyTraceMalloc_ResetPeak
      _PyTraceMalloc_Start _PyTraceMalloc_Stop _PyType_GetDict _PyUnicode_InternImmortal _PyUnicode_InternInPlace
      _PyUnicode_InternMortal _Py_AtExit _Py_IsInterpreterFinalizing _Py_NewReferenceNoTotal _Py_hashtable_len
      _Py_trampoline_func_end _Py_trampoline_func_start
    drops:
      PyCode_New PyCode_NewWithPosOnlyArgs PyInit_xxsubtype PyToken_OneChar PyToken_ThreeChars PyToken_TwoChars
      PyUnicode_AsUnicode PyUnicode_AsUnicodeAndSize PyUnicode_FromUnicode _PyAccu_Accumulate _PyAccu_Destroy
      _PyAccu_Finish _PyAccu_FinishAsList _PyAccu_Init _PyBytesIOBuffer_Type _PyCode_GetExtra _PyCode_SetExtra
      _PyErr_TrySetFromCause _PyEval_RequestCodeExtraIndex _PyStructSequence_InitType _PyThreadState_SetCurrent
      _PyUnicode_AsUnicode _PyUnicode_Ready _Py_FatalError_TstateNULL _Py_GetAllocatedBlocks _Py_NewInterpreter
      _Py_PackageContext _Py_UnhandledKeyboardInterrupt _Py_dg_infinity _Py_dg_stdnan _Py_tracemalloc_config
  - python: "3.13"
    adds:
      PY_TIMEOUT_MAX PyCriticalSection2_Begin PyCriticalSection2_End PyCriticalSection_Begin PyCriticalSection_End
      PyDict_ContainsString PyDict_GetItemRef PyDict_GetItemStringRef PyDict_Pop PyDict_PopString PyDict_SetDefaultRef
      PyErr_FormatUnraisable PyEval_GetFrameBuiltins PyEval_GetFrameGlobals PyEval_GetFrameLocals PyEvent_Wait
      PyEvent_WaitTimed PyExc_InterpreterError PyExc_InterpreterNotFoundError PyExc_PythonFinalizationError
      PyFrameLocalsProxy_Type PyImport_AddModuleRef PyInit__suggestions PyInit__sysconfig PyList_Clear PyList_Extend
      PyList_GetItemRef PyLong_AsInt PyLong_AsNativeBytes PyLong_FromNativeBytes PyLong_FromUnsignedNativeBytes
      PyMapping_GetOptionalItem PyMapping_GetOptionalItemString PyMapping_HasKeyStringWithError
      PyMapping_HasKeyWithError PyModule_Add PyMonitoring_EnterScope PyMonitoring_ExitScope PyMutex_Lock PyMutex_Unlock
      PyObject_ClearManagedDict PyObject_DelAttr PyObject_DelAttrString PyObject_GenericHash PyObject_GetOptionalAttr
      PyObject_GetOptionalAttrString PyObject_HasAttrStringWithError PyObject_HasAttrWithError PyObject_VisitManagedDict
      PyRefTracer_GetTracer PyRefTracer_SetTracer PySignal_SetWakeupFd PySys_AuditTuple PyThreadState_GetUnchecked
      PyThread_ParseTimeoutArg PyThread_acquire_lock_timed_with_retries PyThread_detach_thread
      PyThread_get_thread_ident_ex PyThread_join_thread PyThread_start_joinable_thread PyTime_AsSecondsDouble
      PyTime_Monotonic PyTime_MonotonicRaw PyTime_PerfCounter PyTime_PerfCounterRaw PyTime_Time PyTime_TimeRaw
      PyType_GetFullyQualifiedName PyType_GetModuleName PyUnicode_EqualToUTF8 PyUnicode_EqualToUTF8AndSize
      PyUnstable_AtExit PyUnstable_CopyPerfMapFile PyUnstable_ExecutableKinds PyUnstable_InterpreterState_GetMainModule
      PyUnstable_Object_ClearWeakRefsNoCallbacks PyUnstable_PerfTrampoline_CompileCode
      PyUnstable_PerfTrampoline_SetPersistAfterFork PyWeakref_GetRef Py_GetConstant Py_GetConstantBorrowed
      Py_HashPointer Py_IsFinalizing _PyBuffer_ReleaseInInterpreter _PyBuffer_ReleaseInInterpreterAndRawFree
      _PyCapsule_SetTraverse _PyCompile_CleanDoc _PyCompile_GetBinaryIntrinsicName _PyCompile_GetUnaryIntrinsicName
      _PyCompile_OpcodeHasArg _PyCompile_OpcodeHasConst _PyCompile_OpcodeHasExc _PyCompile_OpcodeHasFree
      _PyCompile_OpcodeHasJump _PyCompile_OpcodeHasLocal _PyCompile_OpcodeHasName _PyCompile_OpcodeIsValid
      _PyCoro_GetAwaitableIter _PyCriticalSection2_BeginSlow _PyCriticalSection_BeginSlow _PyCriticalSection_Resume
      _PyCriticalSection_SuspendAll _PyCrossInterpreterData_Free _PyCrossInterpreterData_New _PyDict_FromItems
      _PyDict_GetItemRef_KnownHash_LockHeld _PyDict_LoadGlobal _PyDict_SetItem_KnownHash_LockHeld _PyDict_SetItem_Take2
      _PyEvalFramePushAndInit _PyEval_BinaryOps _PyEval_CheckExceptStarTypeValid _PyEval_CheckExceptTypeValid
      _PyEval_ConversionFuncs _PyEval_ExceptionGroupMatch _PyEval_FormatAwaitableError _PyEval_FormatExcCheckArg
      _PyEval_FormatExcUnbound _PyEval_FormatKwargsError _PyEval_FrameClearAndPop _PyEval_MatchClass _PyEval_MatchKeys
      _PyEval_MonitorRaise _PyEval_NoToolsForUnwind _PyEval_UnpackIterable _PyEvent_IsSet _PyEvent_Notify
      _PyExc_IncompleteInputError _PyFloat_ExactDealloc _PyFunction_SetVersion _PyGen_yf _PyInstructionSequence_New
      _PyInterpreterConfig_AsDict _PyInterpreterConfig_InitFromDict _PyInterpreterConfig_InitFromState
      _PyInterpreterConfig_UpdateFromDict _PyInterpreterState_FailIfRunningMain _PyInterpreterState_GetWhence
      _PyInterpreterState_IsReady _PyInterpreterState_LookUpIDObject _PyInterpreterState_New
      _PyInterpreterState_ObjectToID _PyIntrinsics_BinaryFunctions _PyIntrinsics_UnaryFunctions
      _PyList_AppendTakeRefListResize _PyList_FromArraySteal _PyLong_Add _PyLong_Multiply _PyLong_Subtract
      _PyMonitoring_FireBranchEvent _PyMonitoring_FireCRaiseEvent _PyMonitoring_FireCReturnEvent
      _PyMonitoring_FireCallEvent _PyMonitoring_FireExceptionHandledEvent _PyMonitoring_FireJumpEvent
      _PyMonitoring_FireLineEvent _PyMonitoring_FirePyResumeEvent _PyMonitoring_FirePyReturnEvent
      _PyMonitoring_FirePyStartEvent _PyMonitoring_FirePyThrowEvent _PyMonitoring_FirePyUnwindEvent
      _PyMonitoring_FirePyYieldEvent _PyMonitoring_FireRaiseEvent _PyMonitoring_FireReraiseEvent
      _PyMonitoring_FireStopIterationEvent _PyObject_SetManagedDict _PyOnceFlag_CallOnceSlow _PyOptimizer_NewCounter
      _PyOptimizer_NewUOpOptimizer _PyOptimizer_Optimize _PyParkingLot_AfterFork _PyParkingLot_Park _PyParkingLot_Unpark
      _PyParkingLot_UnparkAll _PyRWMutex_Lock _PyRWMutex_RLock _PyRWMutex_RUnlock _PyRWMutex_Unlock
      _PyRecursiveMutex_IsLockedByCurrentThread _PyRecursiveMutex_Lock _PyRecursiveMutex_Unlock _PySemaphore_Destroy
      _PySemaphore_Init _PySemaphore_Wait _PySemaphore_Wakeup _PySeqLock_AbandonWrite _PySeqLock_AfterFork
      _PySeqLock_BeginRead _PySeqLock_EndRead _PySeqLock_LockWrite _PySeqLock_UnlockWrite _PySet_Contains
      _PySet_NextEntryRef _PyStaticType_InitForExtension _PySuper_Lookup _PyThreadState_NewBound _PyThreadState_PopFrame
      _PyTime_AsLong _PyTime_FromLong _PyTime_MonotonicWithInfo _PyTrash_thread_deposit_object
      _PyTrash_thread_destroy_chain _PyTuple_FromArraySteal _PyType_AllocNoTrack _PyType_GetModuleByDef2
      _PyType_GetModuleByDef3 _PyType_LookupRef _PyUnicode_AsUTF8NoNUL _PyUnicode_ExactDealloc _PyUnion_Type
      _PyWeakref_IsDead _PyXI_ApplyCapturedException _PyXI_ApplyError _PyXI_ApplyNamespace _PyXI_ClearExcInfo
      _PyXI_EndInterpreter _PyXI_Enter _PyXI_ExcInfoAsObject _PyXI_Exit _PyXI_FillNamespaceFromDict _PyXI_FormatExcInfo
      _PyXI_FreeNamespace _PyXI_HasCapturedException _PyXI_InitExcInfo _PyXI_NamespaceFromNames _PyXI_NewInterpreter
      _Py_Executor_DependsOn _Py_Executors_InvalidateAll _Py_Executors_InvalidateDependency _Py_GetExecutor
      _Py_GetOptimizer _Py_HandlePending _Py_IsValidFD _Py_MakeCoro _Py_ResurrectReference _Py_SetRefcnt
      _Py_SetTier2Optimizer _Py_union_type_or _Py_uop_symbols_test
    drops:
      PySymtable_Lookup Py_SetStandardStreamEncoding _PyArg_NoKwnames _PyArg_ParseStackAndKeywords_SizeT
      _PyArg_ParseStack_SizeT _PyArg_ParseTupleAndKeywordsFast_SizeT _PyArg_UnpackStack
      _PyArg_VaParseTupleAndKeywordsFast _PyArg_VaParseTupleAndKeywordsFast_SizeT _PyArgv_AsWstrList
      _PyAsyncGenAThrow_Type _PyAsyncGenWrappedValue_Type _PyBufferWrapper_Type _PyBytes_FormatEx _PyBytes_FromHex
      _PyCode_New _PyCode_Validate _PyCodecInfo_GetIncrementalDecoder _PyCodecInfo_GetIncrementalEncoder
      _PyCodec_DecodeText _PyCodec_EncodeText _PyCodec_Lookup _PyCodec_LookupTextEncoding _PyCoroWrapper_Type
      _PyDebugAllocatorStats _PyDictView_Intersect _PyDictView_New _PyDict_CheckConsistency _PyDict_ContainsId
      _PyDict_Contains_KnownHash _PyDict_DebugMallocStats _PyDict_DelItemId _PyDict_GetItemIdWithError
      _PyDict_GetItemWithError _PyDict_HasOnlyStringKeys _PyDict_MaybeUntrack _PyDict_Next _PyDict_SetItemId
      _PyErr_ChainExceptions _PyErr_ChainStackItem _PyErr_CheckSignals _PyErr_CheckSignalsTstate _PyErr_Display
      _PyErr_DisplayException _PyErr_Fetch _PyErr_FormatFromCauseTstate _PyErr_GetExcInfo _PyErr_GetHandledException
      _PyErr_GetTopmostException _PyErr_NoMemory _PyErr_NormalizeException _PyErr_Print _PyErr_Restore
      _PyErr_SetHandledException _PyErr_SetNone _PyErr_SetObject _PyErr_StackItemToExcInfoTuple
      _PyErr_WriteUnraisableMsg _PyEval_GetBuiltinId _PyEval_GetSwitchInterval _PyEval_SetSwitchInterval
      _PyEval_SetTrace _PyEval_SignalAsyncExc _PyEval_SignalReceived _PyExc_CreateExceptionGroup _PyExc_PrepReraiseStar
      _PyException_AddNote _PyFloat_DebugMallocStats _PyFloat_FormatAdvancedWriter _PyFunction_Vectorcall
      _PyGILState_GetInterpreterStateUnsafe _PyGen_Finalize _PyImport_AcquireLock
      _PyImport_CheckSubinterpIncompatibleExtensionAllowed _PyImport_FixupBuiltin _PyImport_FixupExtensionObject
      _PyImport_GetModuleId _PyImport_IsInitialized _PyImport_ReleaseLock _PyImport_SetModuleString
      _PyInterpreterID_LookUp _PyInterpreterID_New _PyInterpreterID_Type _PyInterpreterState_Enable
      _PyInterpreterState_GetConfig _PyInterpreterState_GetMainModule _PyInterpreterState_HasFeature
      _PyList_DebugMallocStats _PyLong_AsInt _PyLong_FormatAdvancedWriter _PyLong_FormatBytesWriter _PyLong_FormatWriter
      _PyLong_FromBytes _PyLong_FromUid _PyManagedBuffer_Type _PyMem_GetAllocatorName _PyMem_RawStrdup _PyMem_RawWcsdup
      _PyMem_SetDefaultAllocator _PyMem_SetupAllocators _PyMethodWrapper_Type _PyModuleSpec_IsInitializing _PyModule_Add
      _PyModule_Clear _PyModule_ClearDict _PyModule_CreateInitialized _PyNamespace_Type _PyOS_InterruptOccurred
      _PyOS_URandom _PyObject_Call _PyObject_CallMethodIdObjArgs _PyObject_CallMethodId_SizeT _PyObject_Call_Prepend
      _PyObject_CheckConsistency _PyObject_ClearManagedDict _PyObject_DebugTypeStats _PyObject_FastCall
      _PyObject_FastCallDictTstate _PyObject_HasLen _PyObject_IsAbstract _PyObject_LookupAttr _PyObject_LookupAttrId
      _PyObject_LookupSpecialId _PyObject_NextNotImplemented _PyObject_RealIsInstance _PyObject_RealIsSubclass
      _PyObject_SetAttrId _PyObject_VisitManagedDict _PyRun_AnyFileObject _PyRun_InteractiveLoopObject
      _PyRun_SimpleFileObject _PyRuntimeState_Fini _PyRuntimeState_Init _PyRuntime_Finalize _PyRuntime_Initialize
      _PySequence_BytesToCharpArray _PySequence_IterSearch _PySys_Audit _PySys_SetAttr _PyThreadState_Bind
      _PyThreadState_DeleteCurrent _PyThreadState_DeleteExcept _PyThreadState_Swap _PyThreadState_UncheckedGet
      _PyThread_CurrentExceptions _PyThread_at_fork_reinit _PyTime_Add _PyTime_AsNanoseconds _PyTime_AsNanosecondsObject
      _PyTime_AsSecondsDouble _PyTime_FromMicrosecondsClamp _PyTime_FromNanoseconds _PyTime_FromNanosecondsObject
      _PyTime_FromTimespec _PyTime_FromTimeval _PyTime_GetMonotonicClock _PyTime_GetMonotonicClockWithInfo
      _PyTime_GetPerfCounter _PyTime_GetPerfCounterWithInfo _PyTime_GetSystemClock _PyTime_GetSystemClockWithInfo
      _PyTime_MulDiv _PyTraceBack_FromFrame _PyTraceBack_Print_Indented _PyTraceMalloc_ClearTraces
      _PyTraceMalloc_GetMemory _PyTraceMalloc_GetObjectTraceback _PyTraceMalloc_GetTracebackLimit
      _PyTraceMalloc_GetTracedMemory _PyTraceMalloc_GetTraces _PyTraceMalloc_Init _PyTraceMalloc_IsTracing
      _PyTraceMalloc_ResetPeak _PyTraceMalloc_Start _PyTraceMalloc_Stop _PyTrash_begin _PyTrash_cond _PyTrash_end
      _PyTuple_DebugMallocStats _PyTuple_MaybeUntrack _PyType_CalculateMetaclass _PyType_CheckConsistency
      _PyType_GetDocFromInternalDoc _PyType_GetTextSignatureFromInternalDoc _PyType_LookupId
      _PyUnicodeTranslateError_Create _PyUnicode_AsASCIIString _PyUnicode_AsLatin1String
      _PyUnicode_DecodeRawUnicodeEscapeStateful _PyUnicode_DecodeUnicodeEscapeStateful _PyUnicode_EQ
      _PyUnicode_EncodeCharmap _PyUnicode_EncodeUTF7 _PyUnicode_EqualToASCIIId _PyUnicode_FastCopyCharacters
      _PyUnicode_FastFill _PyUnicode_FindMaxChar _PyUnicode_FormatAdvancedWriter _PyUnicode_FormatLong
      _PyUnicode_FromASCII _PyUnicode_InsertThousandsGrouping _PyUnicode_IsCaseIgnorable _PyUnicode_IsCased
      _PyUnicode_IsXidContinue _PyUnicode_IsXidStart _PyUnicode_ToFoldedFull _PyUnicode_ToLowerFull
      _PyUnicode_ToTitleFull _PyUnicode_ToUpperFull _PyUnicode_WideCharString_Converter
      _PyUnicode_WideCharString_Opt_Converter _PyUnicode_XStrip _PyWeakref_GetWeakrefCount _PyWideStringList_AsList
      _PyWideStringList_Clear _PyWideStringList_Copy _PyWideStringList_Extend _Py_AtExit _Py_ClearArgcArgv
      _Py_ClearStandardStreamEncoding _Py_CoerceLegacyLocale _Py_DecodeUTF8Ex _Py_DecodeUTF8_surrogateescape
      _Py_DumpASCII _Py_DumpDecimal _Py_DumpExtensionModules _Py_DumpHexadecimal _Py_DumpTraceback
      _Py_DumpTracebackThreads _Py_EncodeLocaleRaw _Py_EncodeUTF8Ex _Py_FatalErrorFormat _Py_FdIsInteractive
      _Py_FreeCharPArray _Py_GetEnv _Py_GetForceASCII _Py_GetLocaleEncoding _Py_GetLocaleEncodingObject
      _Py_GetLocaleconvNumeric _Py_HandleSystemExit _Py_HasFileSystemDefaultEncodeErrors _Py_HashPointer
      _Py_HashPointerRaw _Py_IsCoreInitialized _Py_IsFinalizing _Py_IsLocaleCoercionTarget _Py_LegacyLocaleDetected
      _Py_PreInitializeFromConfig _Py_PreInitializeFromPyArgv _Py_ResetForceASCII _Py_SetProgramFullPath
      _Py_Sigset_Converter _Py_SourceAsString _Py_VaBuildStack _Py_VaBuildStack_SizeT _Py_WriteIndent
      _Py_WriteIndentedMargin _Py_add_one_to_index_C _Py_add_one_to_index_F _Py_device_encoding _Py_dg_dtoa
      _Py_dg_freedtoa _Py_dg_strtod _Py_get_blocking _Py_get_env_flag _Py_get_inheritable _Py_get_xoption
      _Py_gitidentifier _Py_gitversion _Py_parse_inf_or_nan _Py_read _Py_set_blocking _Py_str_to_int _Py_strhex_bytes
      _Py_strhex_with_sep _Py_string_to_number_with_underscores _Py_wfopen _Py_wgetcwd _Py_wreadlink _Py_wrealpath
  - python: "3.13t"
    adds:
      PyUnstable_Module_SetGIL _Py_DecRefShared _Py_DecRefSharedDebug _Py_GetThreadLocal_Addr _Py_MergeZeroLocalRefcount
    drops:
      _PyType_AllocNoTrack
  - python: "3.14"
    adds:
      PyBytes_Join PyConfig_Get PyConfig_GetInt PyConfig_Names PyConfig_Set PyContext_AddWatcher PyContext_ClearWatcher
      PyCriticalSection2_BeginMutex PyCriticalSection_BeginMutex PyImport_ImportModuleAttr
      PyImport_ImportModuleAttrString PyInitConfig_AddModule PyInitConfig_Create PyInitConfig_Free
      PyInitConfig_FreeStrList PyInitConfig_GetError PyInitConfig_GetExitCode PyInitConfig_GetInt PyInitConfig_GetStr
      PyInitConfig_GetStrList PyInitConfig_HasOption PyInitConfig_SetInt PyInitConfig_SetStr PyInitConfig_SetStrList
      PyInit__contextvars PyInit__datetime PyInit__opcode PyInit__types PyIter_NextItem PyLongWriter_Create
      PyLongWriter_Discard PyLongWriter_Finish PyLong_AsInt32 PyLong_AsInt64 PyLong_AsUInt32 PyLong_AsUInt64
      PyLong_Export PyLong_FreeExport PyLong_FromInt32 PyLong_FromInt64 PyLong_FromUInt32 PyLong_FromUInt64
      PyLong_GetNativeLayout PyLong_GetSign PyLong_IsNegative PyLong_IsPositive PyLong_IsZero PyMutex_IsLocked
      PyType_Freeze PyType_GetBaseByToken PyUnicodeWriter_Create PyUnicodeWriter_DecodeUTF8Stateful
      PyUnicodeWriter_Discard PyUnicodeWriter_Finish PyUnicodeWriter_Format PyUnicodeWriter_WriteASCII
      PyUnicodeWriter_WriteChar PyUnicodeWriter_WriteRepr PyUnicodeWriter_WriteStr PyUnicodeWriter_WriteSubstring
      PyUnicodeWriter_WriteUCS4 PyUnicodeWriter_WriteUTF8 PyUnicodeWriter_WriteWideChar PyUnicode_DATA PyUnicode_Equal
      PyUnicode_KIND PyUnstable_EnableTryIncRef PyUnstable_IsImmortal PyUnstable_Object_EnableDeferredRefcount
      PyUnstable_Object_IsUniqueReferencedTemporary PyUnstable_Object_IsUniquelyReferenced
      PyUnstable_ThreadState_ResetStackProtection PyUnstable_ThreadState_SetStackProtection PyUnstable_TryIncRef
      PyWeakref_IsDead Py_HashBuffer Py_InitializeFromInitConfig Py_PACK_FULL_VERSION Py_PACK_VERSION Py_REFCNT Py_TYPE
      Py_fclose Py_fopen _PyBytes_FromData _PyBytes_FromXIData _PyBytes_GetData _PyBytes_GetXIData
      _PyBytes_GetXIDataWrapped _PyCode_CheckNoExternalState _PyCode_CheckNoInternalState _PyCode_CheckPureFunction
      _PyCode_FromXIData _PyCode_GetPureScriptXIData _PyCode_GetScriptXIData _PyCode_GetVarCounts _PyCode_GetXIData
      _PyCode_ReturnsOnlyNone _PyCode_SetUnboundVarCounts _PyCode_VerifyStateless _PyDict_LoadGlobalStackRef
      _PyDict_SendEvent _PyDumpExecutors _PyErr_FormatNote _PyErr_FormatV _PyErr_GetRaisedException
      _PyErr_SetInterpreterAlreadyRunning _PyErr_SetRaisedException _PyEval_GetANext _PyEval_GetAwaitable
      _PyEval_ImportFrom _PyEval_ImportName _PyEval_LoadGlobalStackRef _PyEval_LoadName _PyEval_SpecialMethodCanSuggest
      _PyEval_StartTheWorld _PyEval_StopTheWorld _PyEval_UnpackIterableStackRef _PyFunction_FromXIData
      _PyFunction_GetXIData _PyFunction_VerifyStateless _PyInterpolation_Build _PyInterpreterState_Main
      _PyList_AsTupleAndClear _PyList_FromStackRefStealOnSuccess _PyList_SliceSubscript _PyLong_ExactDealloc
      _PyLong_UInt16_Converter _PyLong_UInt32_Converter _PyLong_UInt64_Converter _PyLong_UInt8_Converter
      _PyMarshal_GetXIData _PyMarshal_ReadObjectFromXIData _PyMonitoring_FireBranchLeftEvent
      _PyMonitoring_FireBranchRightEvent _PyMutex_LockTimed _PyObjectArray_Free _PyObjectArray_FromStackRefArray
      _PyObject_CheckXIData _PyObject_GetXIData _PyObject_GetXIDataNoFallback _PyObject_LookupSpecialMethod
      _PyObject_MaybeCallSpecialNoArgs _PyObject_MaybeCallSpecialOneArg _PyPickle_GetXIData _PyPickle_LoadFromXIData
      _PySet_AddTakeRef _PyStaticType_GetBuiltins _PyTemplate_Build _PyTuple_FromArray
      _PyTuple_FromStackRefStealOnSuccess _PyType_AllocNoTrack _PyType_GetBaseByToken_Borrow _PyType_GetSlotWrapperNames
      _PyType_NewManagedObject _PyType_SetVersion _PyXIData_Clear _PyXIData_FormatNotShareableError _PyXIData_Free
      _PyXIData_GetNotShareableErrorType _PyXIData_Init _PyXIData_InitWithSize _PyXIData_Lookup _PyXIData_New
      _PyXIData_NewObject _PyXIData_RegisterClass _PyXIData_Release _PyXIData_ReleaseAndRawFree
      _PyXIData_SetNotShareableError _PyXIData_UnregisterClass _PyXI_ClearResult _PyXI_FreeExcInfo _PyXI_FreeFailure
      _PyXI_FreeSession _PyXI_GetFailureCode _PyXI_GetMainNamespace _PyXI_GetPreserved _PyXI_InitFailure
      _PyXI_InitFailureUTF8 _PyXI_NewExcInfo _PyXI_NewFailure _PyXI_NewSession _PyXI_Preserve
      _PyXI_UnwrapNotShareableError _Py_Check_ArgsIterable _Py_DumpStack _Py_Executors_InvalidateCold
      _Py_ForgetReference _Py_FunctionAttributeOffsets _Py_InitCleanup _Py_InitDumpStack _Py_InitializeRecursionLimits
      _Py_LoadAttr_StackRefSteal _Py_ReachedRecursionLimitWithMargin _Py_SetImmortal _Py_SetImmortalUntracked
      _Py_SpecialMethods _Py_cr_diff _Py_cr_prod _Py_cr_quot _Py_cr_sum _Py_rc_diff _Py_rc_quot
    drops:
      PyUnstable_InterpreterState_GetMainModule PyUnstable_Module_SetGIL _PyArg_UnpackKeywordsWithVararg
      _PyBytes_DecodeEscape _PyBytes_Join _PyCompile_OpcodeHasArg _PyCompile_OpcodeHasConst _PyCompile_OpcodeHasExc
      _PyCompile_OpcodeHasFree _PyCompile_OpcodeHasJump _PyCompile_OpcodeHasLocal _PyCompile_OpcodeHasName
      _PyCompile_OpcodeIsValid _PyCrossInterpreterData_Clear _PyCrossInterpreterData_Free _PyCrossInterpreterData_Init
      _PyCrossInterpreterData_InitWithSize _PyCrossInterpreterData_Lookup _PyCrossInterpreterData_New
      _PyCrossInterpreterData_NewObject _PyCrossInterpreterData_RegisterClass _PyCrossInterpreterData_Release
      _PyCrossInterpreterData_ReleaseAndRawFree _PyCrossInterpreterData_UnregisterClass _PyEval_UnpackIterable
      _PyImport_GetModuleAttr _PyImport_GetModuleAttrString _PyInterpreterState_FailIfRunningMain
      _PyInterpreterState_GetConfigCopy _PyInterpreterState_IDInitref _PyInterpreterState_SetConfig
      _PyList_FromArraySteal _PyObject_CheckCrossInterpreterData _PyObject_GetCrossInterpreterData
      _PyOptimizer_NewCounter _PyOptimizer_NewUOpOptimizer _PySys_GetAttr _PyType_GetModuleByDef2
      _PyType_GetModuleByDef3 _PyUnicode_DecodeUnicodeEscapeInternal _PyXI_ApplyCapturedException _PyXI_ApplyError
      _PyXI_ApplyNamespace _PyXI_ClearExcInfo _PyXI_FillNamespaceFromDict _PyXI_FreeNamespace _PyXI_HasCapturedException
      _PyXI_InitExcInfo _PyXI_NamespaceFromNames _Py_DecRefShared _Py_DecRefSharedDebug _Py_GetOptimizer
      _Py_GetThreadLocal_Addr _Py_HashBytes _Py_InitializeMain _Py_MergeZeroLocalRefcount _Py_SetTier2Optimizer
      _Py_fopen_obj
  - python: "3.14t"
    adds:
      PyUnstable_Module_SetGIL _PyDict_EnsureSharedOnRead _PyObject_ResurrectEndSlow _PyObject_ThreadIncrefSlow
      _PyObject_XDecRefDelayed _Py_DecRefShared _Py_DecRefSharedDebug _Py_GetThreadLocal_Addr _Py_MergeZeroLocalRefcount
    drops:
      _PyDumpExecutors _PyOptimizer_Optimize _Py_Executor_DependsOn _Py_Executors_InvalidateAll
      _Py_Executors_InvalidateCold _Py_Executors_InvalidateDependency _Py_GetExecutor _Py_uop_symbols_test
  - python: "3.15"
    adds:
      PyABIInfo_Check PyArg_ParseArray PyArg_ParseArrayAndKeywords PyBytesWriter_Create PyBytesWriter_Discard
      PyBytesWriter_Finish PyBytesWriter_FinishWithPointer PyBytesWriter_FinishWithSize PyBytesWriter_Format
      PyBytesWriter_GetData PyBytesWriter_GetSize PyBytesWriter_Grow PyBytesWriter_GrowAndUpdatePointer
      PyBytesWriter_Resize PyBytesWriter_WriteBytes PyExc_ImportCycleError PyFrozenDict_New PyFrozenDict_Type
      PyImport_CreateModuleFromInitfunc PyImport_GetLazyImportsFilter PyImport_GetLazyImportsMode
      PyImport_SetLazyImportsFilter PyImport_SetLazyImportsMode PyInit__asyncio PyInterpreterGuard_Close
      PyInterpreterGuard_FromCurrent PyInterpreterGuard_FromView PyInterpreterView_Close PyInterpreterView_FromCurrent
      PyInterpreterView_FromMain PyLazyImport_Type PyModule_Exec PyModule_FromSlotsAndSpec PyModule_GetStateSize
      PyModule_GetState_DuringGC PyModule_GetToken PyModule_GetToken_DuringGC PyObject_Dump
      PyObject_GetItemData_DuringGC PyObject_GetTypeData_DuringGC PySentinel_New PySentinel_Type PySys_GetAttr
      PySys_GetAttrString PySys_GetOptionalAttr PySys_GetOptionalAttrString PyThreadState_Ensure
      PyThreadState_EnsureFromView PyThreadState_Release PyTuple_FromArray PyType_FromSlots
      PyType_GetBaseByToken_DuringGC PyType_GetModuleByToken PyType_GetModuleByToken_DuringGC
      PyType_GetModuleState_DuringGC PyType_GetModule_DuringGC PyUnstable_DumpTraceback PyUnstable_DumpTracebackThreads
      PyUnstable_SetImmortal Py_IS_TYPE Py_SET_SIZE Py_SIZE _PyAsyncGenASend_Send _PyAsyncGenValueWrapperNew
      _PyBuildSlice_ConsumeRefs _PyBytesWriter_CreateByteArray _PyCallMethodDescriptorFastWithKeywords_StackRef
      _PyCallMethodDescriptorFast_StackRef _PyCode_Deinstrument _PyCode_InitAddressRange _PyCompactLong_Add
      _PyCompactLong_Multiply _PyCompactLong_Subtract _PyContext_Enter _PyContext_Exit _PyCoro_ComputeOrigin
      _PyDictKeys_GetVersionForCurrentState _PyDictKeys_StringLookup _PyDictKeys_StringLookupAndVersion
      _PyDictKeys_StringLookupSplit _PyDict_CopyAsDict _PyDict_DelItem_KnownHash_LockHeld _PyDict_GetItemRef_KnownHash
      _PyDict_GetKeysVersionForCurrentState _PyDict_InsertSplitValue _PyDict_LookupIndex _PyDict_LookupIndexAndValue
      _PyDict_MergeUniq _PyDict_SetItem_LockHeld _PyDict_SetItem_Take2_KnownHash _PyDict_StoreSubscript
      _PyDict_Subscript _PyDict_SubscriptKnownHash _PyDumpExecutors _PyErr_EmitSyntaxWarning _PyErr_GetHandledException
      _PyErr_GetTopmostException _PyErr_SetObject _PyEvalFramePushAndInit_Ex _PyEval_GetIter _PyEval_LazyImportFrom
      _PyEval_LazyImportName _PyEval_RaiseAsyncExc _PyEval_UnpackIndices _PyExc_CreateExceptionGroup
      _PyException_AddNote _PyExecutor_ClearExit _PyForIter_VirtualIteratorNext _PyFrame_ClearExceptCode
      _PyFrame_ClearLocals _PyFrame_MakeAndSetFrameObject _PyFrame_New_NoTrack _PyFunction_GetVersionForCurrentState
      _PyFunction_Vectorcall _PyGC_VisitFrameStack _PyGC_VisitStackRef _PyImport_LoadLazyImportTstate
      _PyImport_SetModuleString _PyInstrumentation_DISABLE _PyInstrumentation_MISSING _PyInterpreterGuard_GetInterpreter
      _PyInterpreterState_GuardCountdown _PyInterpreterState_IsSpecializationEnabled
      _PyInterpreterState_SetEvalFrameAllowSpecialization _PyIter_Send _PyJIT_AddressInJitCode _PyJIT_Entry
      _PyJit_EnterExecutorShouldStopTracing _PyJit_FinalizeTracing _PyJit_TryInitializeTracing
      _PyJit_translate_single_bytecode_to_trace _PyLazyImport_New _PyLazyImport_Reify _PyLineTable_NextAddressRange
      _PyList_BinarySlice _PyList_Concat _PyList_GetItemRef _PyMapping_GetOptionalItem2 _PyNumber_InPlacePowerNoMod
      _PyNumber_PowerNoMod _PyObjectDict_SetItem _PyObject_GetAttrStackRef _PyObject_HasLen
      _PyObject_SetAttributeErrorContext _PyObject_VisitType _PyOpcode_Caches _PyOpcode_Deopt _PyOpcode_OpName
      _PyOpcode_RecordEntries _PyOpcode_RecordFunctions _PyOpcode_RecordSlotMaps _PyOpcode_RecordTransformValue
      _PyOpcode_opcode_metadata _PyOptimizer_Optimize _PySlotIterator_Init _PySlotIterator_InitLegacy
      _PySlotIterator_Next _PySlotIterator_Rewind _PySlotIterator_SawSlot _PySlot_names _PyStack_UnpackDict
      _PyStack_UnpackDict_Free _PyStack_UnpackDict_FreeNoDecRef _PyStaticType_GetState _PyStolenTuple_Free
      _PyThreadState_PushFrame _PyTraceBack_FromFrame _PyTuple_BinarySlice _PyTuple_Concat _PyTuple_FromPair
      _PyTuple_FromPairSteal _PyType_CacheInitForSpecialization _PyType_InitSubclasses _PyType_LookupRefAndVersion
      _PyType_LookupSubclasses _PyUnicode_BinarySlice _PyUnicode_IsXidContinue _PyUnicode_IsXidStart
      _Py_BuildMap_StackRefSteal _Py_BuildString_StackRefSteal _Py_BuiltinCallFastWithKeywords_StackRef
      _Py_BuiltinCallFast_StackRef _Py_CalculateSuggestions _Py_CallBuiltinClass_StackRef _Py_CheckRecursiveCallPy
      _Py_ClearExecutorDeletionList _Py_ExecutorDetach _Py_Executor_DependsOn _Py_Executors_InvalidateAll
      _Py_Executors_InvalidateCold _Py_Executors_InvalidateDependency _Py_GetBaseCodeUnit _Py_GetBuiltWithAssert
      _Py_GetExecutor _Py_GetStdlibDir _Py_INTERPRETER_TRAMPOLINE_INSTRUCTIONS_PTR _Py_InitializeMain _Py_Instrument
      _Py_IsPrivateName _Py_Mangle _Py_ReachedRecursionLimit _Py_Specialize_BinaryOp _Py_Specialize_Call
      _Py_Specialize_CallFunctionEx _Py_Specialize_CallKw _Py_Specialize_CompareOp _Py_Specialize_ContainsOp
      _Py_Specialize_ForIter _Py_Specialize_GetIter _Py_Specialize_LoadAttr _Py_Specialize_LoadGlobal
      _Py_Specialize_LoadSuperAttr _Py_Specialize_Resume _Py_Specialize_Send _Py_Specialize_StoreAttr
      _Py_Specialize_StoreSubscr _Py_Specialize_ToBool _Py_Specialize_UnpackSequence
      _Py_VectorCallInstrumentation_StackRefSteal _Py_VectorCall_StackRefSteal _Py_call_instrumentation
      _Py_call_instrumentation_2args _Py_call_instrumentation_arg _Py_call_instrumentation_exc2
      _Py_call_instrumentation_instruction _Py_call_instrumentation_jump _Py_call_instrumentation_line
      _Py_convert_optional_to_non_negative_ssize_t _Py_dict_lookup _Py_strerror _Py_uop_symbols_test
    drops:
      PyUnstable_Module_SetGIL _PyByteArray_empty_string _PyBytesWriter_Alloc _PyBytesWriter_Dealloc
      _PyBytesWriter_Finish _PyBytesWriter_Init _PyBytesWriter_Prepare _PyBytesWriter_Resize _PyBytesWriter_WriteBytes
      _PyCode_ConstantKey _PyDict_EnsureSharedOnRead _PyDict_LoadGlobal _PyDict_MergeEx _PyGen_yf _PyLong_Add
      _PyLong_Multiply _PyLong_Subtract _PyObject_Dump _PyObject_ResurrectEndSlow _PyObject_SetManagedDict
      _PyObject_ThreadIncrefSlow _PyObject_XDecRefDelayed _PySys_GetOptionalAttr _PySys_GetOptionalAttrString
      _PySys_GetRequiredAttr _PySys_GetRequiredAttrString _PyTime_AsLong _PyTime_FromLong _PyTuple_FromArray
      _PyType_GetBaseByToken_Borrow _Py_DecRefShared _Py_DecRefSharedDebug _Py_GetThreadLocal_Addr
      _Py_MergeZeroLocalRefcount
stable:
  "3.2":
    PyArg_Parse PyArg_ParseTuple PyArg_ParseTupleAndKeywords PyArg_UnpackTuple PyArg_VaParse
    PyArg_VaParseTupleAndKeywords PyArg_ValidateKeywordArguments PyBaseObject_Type PyBool_FromLong PyBool_Type
    PyByteArrayIter_Type PyByteArray_AsString PyByteArray_Concat PyByteArray_FromObject PyByteArray_FromStringAndSize
    PyByteArray_Resize PyByteArray_Size PyByteArray_Type PyBytesIter_Type PyBytes_AsString PyBytes_AsStringAndSize
    PyBytes_Concat PyBytes_ConcatAndDel PyBytes_DecodeEscape PyBytes_FromFormat PyBytes_FromFormatV PyBytes_FromObject
    PyBytes_FromString PyBytes_FromStringAndSize PyBytes_Repr PyBytes_Size PyBytes_Type PyCFunction_Call
    PyCFunction_GetFlags PyCFunction_GetFunction PyCFunction_GetSelf PyCFunction_NewEx PyCFunction_Type PyCallIter_New
    PyCallIter_Type PyCallable_Check PyCapsule_GetContext PyCapsule_GetDestructor PyCapsule_GetName PyCapsule_GetPointer
    PyCapsule_Import PyCapsule_IsValid PyCapsule_New PyCapsule_SetContext PyCapsule_SetDestructor PyCapsule_SetName
    PyCapsule_SetPointer PyCapsule_Type PyClassMethodDescr_Type PyCodec_BackslashReplaceErrors PyCodec_Decode
    PyCodec_Decoder PyCodec_Encode PyCodec_Encoder PyCodec_IgnoreErrors PyCodec_IncrementalDecoder
    PyCodec_IncrementalEncoder PyCodec_KnownEncoding PyCodec_LookupError PyCodec_Register PyCodec_RegisterError
    PyCodec_ReplaceErrors PyCodec_StreamReader PyCodec_StreamWriter PyCodec_StrictErrors PyCodec_XMLCharRefReplaceErrors
    PyComplex_FromDoubles PyComplex_ImagAsDouble PyComplex_RealAsDouble PyComplex_Type PyDescr_NewClassMethod
    PyDescr_NewGetSet PyDescr_NewMember PyDescr_NewMethod PyDictItems_Type PyDictIterItem_Type PyDictIterKey_Type
    PyDictIterValue_Type PyDictKeys_Type PyDictProxy_New PyDictProxy_Type PyDictValues_Type PyDict_Clear PyDict_Contains
    PyDict_Copy PyDict_DelItem PyDict_DelItemString PyDict_GetItem PyDict_GetItemString PyDict_GetItemWithError
    PyDict_Items PyDict_Keys PyDict_Merge PyDict_MergeFromSeq2 PyDict_New PyDict_Next PyDict_SetItem
    PyDict_SetItemString PyDict_Size PyDict_Type PyDict_Update PyDict_Values PyEllipsis_Type PyEnum_Type
    PyErr_BadArgument PyErr_BadInternalCall PyErr_CheckSignals PyErr_Clear PyErr_Display PyErr_ExceptionMatches
    PyErr_Fetch PyErr_Format PyErr_GivenExceptionMatches PyErr_NewException PyErr_NewExceptionWithDoc PyErr_NoMemory
    PyErr_NormalizeException PyErr_Occurred PyErr_Print PyErr_PrintEx PyErr_ProgramText PyErr_Restore PyErr_SetFromErrno
    PyErr_SetFromErrnoWithFilename PyErr_SetFromErrnoWithFilenameObject PyErr_SetInterrupt PyErr_SetNone PyErr_SetObject
    PyErr_SetString PyErr_SyntaxLocation PyErr_WarnEx PyErr_WarnExplicit PyErr_WarnFormat PyErr_WriteUnraisable
    PyEval_AcquireLock PyEval_AcquireThread PyEval_CallFunction PyEval_CallMethod PyEval_CallObjectWithKeywords
    PyEval_EvalCode PyEval_EvalCodeEx PyEval_EvalFrame PyEval_EvalFrameEx PyEval_GetBuiltins PyEval_GetFrame
    PyEval_GetFuncDesc PyEval_GetFuncName PyEval_GetGlobals PyEval_GetLocals PyEval_InitThreads PyEval_ReleaseLock
    PyEval_ReleaseThread PyEval_RestoreThread PyEval_SaveThread PyEval_ThreadsInitialized PyExc_ArithmeticError
    PyExc_AssertionError PyExc_AttributeError PyExc_BaseException PyExc_BufferError PyExc_BytesWarning
    PyExc_DeprecationWarning PyExc_EOFError PyExc_EnvironmentError PyExc_Exception PyExc_FloatingPointError
    PyExc_FutureWarning PyExc_GeneratorExit PyExc_IOError PyExc_ImportError PyExc_ImportWarning PyExc_IndentationError
    PyExc_IndexError PyExc_KeyError PyExc_KeyboardInterrupt PyExc_LookupError PyExc_MemoryError PyExc_NameError
    PyExc_NotImplementedError PyExc_OSError PyExc_OverflowError PyExc_PendingDeprecationWarning PyExc_ReferenceError
    PyExc_RuntimeError PyExc_RuntimeWarning PyExc_StopIteration PyExc_SyntaxError PyExc_SyntaxWarning PyExc_SystemError
    PyExc_SystemExit PyExc_TabError PyExc_TypeError PyExc_UnboundLocalError PyExc_UnicodeDecodeError
    PyExc_UnicodeEncodeError PyExc_UnicodeError PyExc_UnicodeTranslateError PyExc_UnicodeWarning PyExc_UserWarning
    PyExc_ValueError PyExc_Warning PyExc_ZeroDivisionError PyException_GetCause PyException_GetContext
    PyException_GetTraceback PyException_SetCause PyException_SetContext PyException_SetTraceback PyFile_FromFd
    PyFile_GetLine PyFile_WriteObject PyFile_WriteString PyFilter_Type PyFloat_AsDouble PyFloat_FromDouble
    PyFloat_FromString PyFloat_GetInfo PyFloat_GetMax PyFloat_GetMin PyFloat_Type PyFrozenSet_New PyFrozenSet_Type
    PyGC_Collect PyGILState_Ensure PyGILState_GetThisThreadState PyGILState_Release PyGetSetDescr_Type
    PyImport_AddModule PyImport_AppendInittab PyImport_ExecCodeModule PyImport_ExecCodeModuleEx
    PyImport_ExecCodeModuleWithPathnames PyImport_GetImporter PyImport_GetMagicNumber PyImport_GetMagicTag
    PyImport_GetModuleDict PyImport_Import PyImport_ImportFrozenModule PyImport_ImportModule PyImport_ImportModuleLevel
    PyImport_ImportModuleNoBlock PyImport_ReloadModule PyInterpreterState_Clear PyInterpreterState_Delete
    PyInterpreterState_New PyIter_Next PyListIter_Type PyListRevIter_Type PyList_Append PyList_AsTuple PyList_GetItem
    PyList_GetSlice PyList_Insert PyList_New PyList_Reverse PyList_SetItem PyList_SetSlice PyList_Size PyList_Sort
    PyList_Type PyLongRangeIter_Type PyLong_AsDouble PyLong_AsLong PyLong_AsLongAndOverflow PyLong_AsLongLong
    PyLong_AsLongLongAndOverflow PyLong_AsSize_t PyLong_AsSsize_t PyLong_AsUnsignedLong PyLong_AsUnsignedLongLong
    PyLong_AsUnsignedLongLongMask PyLong_AsUnsignedLongMask PyLong_AsVoidPtr PyLong_FromDouble PyLong_FromLong
    PyLong_FromLongLong PyLong_FromSize_t PyLong_FromSsize_t PyLong_FromString PyLong_FromUnsignedLong
    PyLong_FromUnsignedLongLong PyLong_FromVoidPtr PyLong_GetInfo PyLong_Type PyMap_Type PyMapping_Check
    PyMapping_GetItemString PyMapping_HasKey PyMapping_HasKeyString PyMapping_Items PyMapping_Keys PyMapping_Length
    PyMapping_SetItemString PyMapping_Size PyMapping_Values PyMarshal_ReadObjectFromString PyMarshal_WriteObjectToString
    PyMem_Free PyMem_Malloc PyMem_Realloc PyMemberDescr_Type PyMember_GetOne PyMember_SetOne PyMemoryView_FromObject
    PyMemoryView_GetContiguous PyMemoryView_Type PyMethodDescr_Type PyModule_AddIntConstant PyModule_AddObject
    PyModule_AddStringConstant PyModule_Create2 PyModule_GetDef PyModule_GetDict PyModule_GetFilename
    PyModule_GetFilenameObject PyModule_GetName PyModule_GetState PyModule_New PyModule_Type PyNumber_Absolute
    PyNumber_Add PyNumber_And PyNumber_AsSsize_t PyNumber_Check PyNumber_Divmod PyNumber_Float PyNumber_FloorDivide
    PyNumber_InPlaceAdd PyNumber_InPlaceAnd PyNumber_InPlaceFloorDivide PyNumber_InPlaceLshift PyNumber_InPlaceMultiply
    PyNumber_InPlaceOr PyNumber_InPlacePower PyNumber_InPlaceRemainder PyNumber_InPlaceRshift PyNumber_InPlaceSubtract
    PyNumber_InPlaceTrueDivide PyNumber_InPlaceXor PyNumber_Index PyNumber_Invert PyNumber_Long PyNumber_Lshift
    PyNumber_Multiply PyNumber_Negative PyNumber_Or PyNumber_Positive PyNumber_Power PyNumber_Remainder PyNumber_Rshift
    PyNumber_Subtract PyNumber_ToBase PyNumber_TrueDivide PyNumber_Xor PyOS_AfterFork PyOS_InputHook
    PyOS_InterruptOccurred PyOS_double_to_string PyOS_getsig PyOS_mystricmp PyOS_mystrnicmp PyOS_setsig PyOS_snprintf
    PyOS_string_to_double PyOS_strtol PyOS_strtoul PyOS_vsnprintf PyObject_ASCII PyObject_AsCharBuffer
    PyObject_AsFileDescriptor PyObject_AsReadBuffer PyObject_AsWriteBuffer PyObject_Bytes PyObject_Call
    PyObject_CallFunction PyObject_CallFunctionObjArgs PyObject_CallMethod PyObject_CallMethodObjArgs
    PyObject_CallObject PyObject_CheckReadBuffer PyObject_ClearWeakRefs PyObject_DelItem PyObject_DelItemString
    PyObject_Dir PyObject_Format PyObject_Free PyObject_GC_Del PyObject_GC_Track PyObject_GC_UnTrack
    PyObject_GenericGetAttr PyObject_GenericSetAttr PyObject_GetAttr PyObject_GetAttrString PyObject_GetItem
    PyObject_GetIter PyObject_HasAttr PyObject_HasAttrString PyObject_Hash PyObject_HashNotImplemented PyObject_Init
    PyObject_InitVar PyObject_IsInstance PyObject_IsSubclass PyObject_IsTrue PyObject_Length PyObject_Malloc
    PyObject_Not PyObject_Realloc PyObject_Repr PyObject_RichCompare PyObject_RichCompareBool PyObject_SelfIter
    PyObject_SetAttr PyObject_SetAttrString PyObject_SetItem PyObject_Size PyObject_Str PyObject_Type PyProperty_Type
    PyRangeIter_Type PyRange_Type PyReversed_Type PySeqIter_New PySeqIter_Type PySequence_Check PySequence_Concat
    PySequence_Contains PySequence_Count PySequence_DelItem PySequence_DelSlice PySequence_Fast PySequence_GetItem
    PySequence_GetSlice PySequence_In PySequence_InPlaceConcat PySequence_InPlaceRepeat PySequence_Index
    PySequence_Length PySequence_List PySequence_Repeat PySequence_SetItem PySequence_SetSlice PySequence_Size
    PySequence_Tuple PySetIter_Type PySet_Add PySet_Clear PySet_Contains PySet_Discard PySet_New PySet_Pop PySet_Size
    PySet_Type PySlice_GetIndices PySlice_GetIndicesEx PySlice_New PySlice_Type PyState_FindModule
    PyStructSequence_GetItem PyStructSequence_New PyStructSequence_NewType PyStructSequence_SetItem PySuper_Type
    PySys_AddWarnOption PySys_AddWarnOptionUnicode PySys_FormatStderr PySys_FormatStdout PySys_GetObject
    PySys_HasWarnOptions PySys_ResetWarnOptions PySys_SetArgv PySys_SetArgvEx PySys_SetObject PySys_SetPath
    PySys_WriteStderr PySys_WriteStdout PyThreadState_Clear PyThreadState_Delete PyThreadState_DeleteCurrent
    PyThreadState_Get PyThreadState_GetDict PyThreadState_New PyThreadState_SetAsyncExc PyThreadState_Swap
    PyThread_ReInitTLS PyThread_acquire_lock PyThread_acquire_lock_timed PyThread_allocate_lock PyThread_create_key
    PyThread_delete_key PyThread_delete_key_value PyThread_exit_thread PyThread_free_lock PyThread_get_key_value
    PyThread_get_stacksize PyThread_get_thread_ident PyThread_get_thread_native_id PyThread_init_thread
    PyThread_release_lock PyThread_set_key_value PyThread_set_stacksize PyThread_start_new_thread PyTraceBack_Here
    PyTraceBack_Print PyTraceBack_Type PyTupleIter_Type PyTuple_GetItem PyTuple_GetSlice PyTuple_New PyTuple_Pack
    PyTuple_SetItem PyTuple_Size PyTuple_Type PyType_ClearCache PyType_FromSpec PyType_GenericAlloc PyType_GenericNew
    PyType_GetFlags PyType_IsSubtype PyType_Modified PyType_Ready PyType_Type PyUnicodeDecodeError_Create
    PyUnicodeDecodeError_GetEncoding PyUnicodeDecodeError_GetEnd PyUnicodeDecodeError_GetObject
    PyUnicodeDecodeError_GetReason PyUnicodeDecodeError_GetStart PyUnicodeDecodeError_SetEnd
    PyUnicodeDecodeError_SetReason PyUnicodeDecodeError_SetStart PyUnicodeEncodeError_GetEncoding
    PyUnicodeEncodeError_GetEnd PyUnicodeEncodeError_GetObject PyUnicodeEncodeError_GetReason
    PyUnicodeEncodeError_GetStart PyUnicodeEncodeError_SetEnd PyUnicodeEncodeError_SetReason
    PyUnicodeEncodeError_SetStart PyUnicodeIter_Type PyUnicodeTranslateError_GetEnd PyUnicodeTranslateError_GetObject
    PyUnicodeTranslateError_GetReason PyUnicodeTranslateError_GetStart PyUnicodeTranslateError_SetEnd
    PyUnicodeTranslateError_SetReason PyUnicodeTranslateError_SetStart PyUnicode_Append PyUnicode_AppendAndDel
    PyUnicode_AsASCIIString PyUnicode_AsCharmapString PyUnicode_AsDecodedObject PyUnicode_AsDecodedUnicode
    PyUnicode_AsEncodedObject PyUnicode_AsEncodedString PyUnicode_AsEncodedUnicode PyUnicode_AsLatin1String
    PyUnicode_AsRawUnicodeEscapeString PyUnicode_AsUTF16String PyUnicode_AsUTF32String PyUnicode_AsUTF8String
    PyUnicode_AsUnicodeEscapeString PyUnicode_AsWideChar PyUnicode_BuildEncodingMap PyUnicode_Compare
    PyUnicode_CompareWithASCIIString PyUnicode_Concat PyUnicode_Contains PyUnicode_Count PyUnicode_Decode
    PyUnicode_DecodeASCII PyUnicode_DecodeCharmap PyUnicode_DecodeFSDefault PyUnicode_DecodeFSDefaultAndSize
    PyUnicode_DecodeLatin1 PyUnicode_DecodeRawUnicodeEscape PyUnicode_DecodeUTF16 PyUnicode_DecodeUTF16Stateful
    PyUnicode_DecodeUTF32 PyUnicode_DecodeUTF32Stateful PyUnicode_DecodeUTF7 PyUnicode_DecodeUTF7Stateful
    PyUnicode_DecodeUTF8 PyUnicode_DecodeUTF8Stateful PyUnicode_DecodeUnicodeEscape PyUnicode_EncodeFSDefault
    PyUnicode_FSConverter PyUnicode_FSDecoder PyUnicode_Find PyUnicode_Format PyUnicode_FromEncodedObject
    PyUnicode_FromFormat PyUnicode_FromFormatV PyUnicode_FromObject PyUnicode_FromOrdinal PyUnicode_FromString
    PyUnicode_FromStringAndSize PyUnicode_FromWideChar PyUnicode_GetDefaultEncoding PyUnicode_GetSize
    PyUnicode_InternFromString PyUnicode_InternImmortal PyUnicode_InternInPlace PyUnicode_IsIdentifier PyUnicode_Join
    PyUnicode_Partition PyUnicode_RPartition PyUnicode_RSplit PyUnicode_Replace PyUnicode_Resize PyUnicode_RichCompare
    PyUnicode_Split PyUnicode_Splitlines PyUnicode_Tailmatch PyUnicode_Translate PyUnicode_Type PyWeakref_GetObject
    PyWeakref_NewProxy PyWeakref_NewRef PyWrapperDescr_Type PyWrapper_New PyZip_Type Py_AddPendingCall Py_AtExit
    Py_BuildValue Py_CompileString Py_DecRef Py_EndInterpreter Py_Exit Py_FatalError Py_FileSystemDefaultEncoding
    Py_Finalize Py_GetBuildInfo Py_GetCompiler Py_GetCopyright Py_GetExecPrefix Py_GetPath Py_GetPlatform Py_GetPrefix
    Py_GetProgramFullPath Py_GetProgramName Py_GetPythonHome Py_GetRecursionLimit Py_GetVersion
    Py_HasFileSystemDefaultEncoding Py_IncRef Py_Initialize Py_InitializeEx Py_IsInitialized Py_Main Py_MakePendingCalls
    Py_NewInterpreter Py_ReprEnter Py_ReprLeave Py_SetProgramName Py_SetPythonHome Py_SetRecursionLimit Py_VaBuildValue
    _PyErr_BadInternalCall _PyObject_CallFunction_SizeT _PyObject_CallMethod_SizeT _PyObject_GC_New _PyObject_GC_NewVar
    _PyObject_GC_Resize _PyObject_New _PyObject_NewVar _PyState_AddModule _PyThreadState_Init _PyThreadState_Prealloc
    _PyWeakref_CallableProxyType _PyWeakref_ProxyType _PyWeakref_RefType _Py_BuildValue_SizeT _Py_CheckRecursiveCall
    _Py_Dealloc _Py_EllipsisObject _Py_FalseStruct _Py_NoneStruct _Py_NotImplementedStruct _Py_SwappedOp _Py_TrueStruct
    _Py_VaBuildValue_SizeT
  "3.3":
    PyState_AddModule PyState_RemoveModule PyThread_GetInfo PyType_FromSpecWithBases _PyArg_ParseTupleAndKeywords_SizeT
    _PyArg_ParseTuple_SizeT _PyArg_Parse_SizeT _PyArg_VaParseTupleAndKeywords_SizeT _PyArg_VaParse_SizeT
  "3.4":
    PyCFunction_New PyType_GetSlot
  "3.5":
    PyErr_FormatV PyModuleDef_Init PyModuleDef_Type
  "3.6":
    PyErr_ResourceWarning PyErr_SetImportErrorSubclass PyExc_ModuleNotFoundError PyOS_FSPath Py_FinalizeEx
  "3.7":
    PyCodec_NameReplaceErrors PyErr_GetExcInfo PyErr_SetExcFromWindowsErr PyErr_SetExcFromWindowsErrWithFilename
    PyErr_SetExcFromWindowsErrWithFilenameObject PyErr_SetExcFromWindowsErrWithFilenameObjects PyErr_SetExcInfo
    PyErr_SetFromErrnoWithFilenameObjects PyErr_SetFromWindowsErr PyErr_SetFromWindowsErrWithFilename
    PyErr_SetImportError PyErr_SyntaxLocationEx PyExc_BlockingIOError PyExc_BrokenPipeError PyExc_ChildProcessError
    PyExc_ConnectionAbortedError PyExc_ConnectionError PyExc_ConnectionRefusedError PyExc_ConnectionResetError
    PyExc_FileExistsError PyExc_FileNotFoundError PyExc_InterruptedError PyExc_IsADirectoryError
    PyExc_NotADirectoryError PyExc_PermissionError PyExc_ProcessLookupError PyExc_RecursionError PyExc_ResourceWarning
    PyExc_StopAsyncIteration PyExc_TimeoutError PyExc_WindowsError PyImport_AddModuleObject
    PyImport_ExecCodeModuleObject PyImport_ImportFrozenModuleObject PyImport_ImportModuleLevelObject
    PyInterpreterState_GetID PyMem_Calloc PyMemoryView_FromMemory PyModule_AddFunctions PyModule_ExecDef
    PyModule_FromDefAndSpec2 PyModule_GetNameObject PyModule_NewObject PyModule_SetDocString
    PyNumber_InPlaceMatrixMultiply PyNumber_MatrixMultiply PyOS_AfterFork_Child PyOS_AfterFork_Parent PyOS_BeforeFork
    PyOS_CheckStack PyObject_Calloc PyObject_GenericSetDict PySlice_AdjustIndices PySlice_Unpack PySys_AddXOption
    PySys_GetXOptions PyThread_tss_alloc PyThread_tss_create PyThread_tss_delete PyThread_tss_free PyThread_tss_get
    PyThread_tss_is_created PyThread_tss_set PyUnicode_AsMBCSString PyUnicode_AsUCS4 PyUnicode_AsUCS4Copy
    PyUnicode_AsWideCharString PyUnicode_DecodeCodePageStateful PyUnicode_DecodeLocale PyUnicode_DecodeLocaleAndSize
    PyUnicode_DecodeMBCS PyUnicode_DecodeMBCSStateful PyUnicode_EncodeCodePage PyUnicode_EncodeLocale PyUnicode_FindChar
    PyUnicode_GetLength PyUnicode_ReadChar PyUnicode_Substring PyUnicode_WriteChar Py_DecodeLocale Py_EncodeLocale
    Py_SetPath
  "3.8":
    PyDictRevIterItem_Type PyDictRevIterKey_Type PyDictRevIterValue_Type PyExceptionClass_Name PyImport_GetModule
    PyIndex_Check PyInterpreterState_GetDict PyIter_Check Py_BytesMain Py_UTF8Mode
  "3.9":
    PyCMethod_New PyInterpreterState_Get PyObject_GC_IsFinalized PyObject_GC_IsTracked Py_EnterRecursiveCall
    Py_GenericAlias Py_GenericAliasType Py_LeaveRecursiveCall
  "3.10":
    PyAIter_Check PyCodec_Unregister PyErr_SetInterruptEx PyExc_EncodingWarning PyFrame_GetCode PyFrame_GetLineNumber
    PyGC_Disable PyGC_Enable PyGC_IsEnabled PyIter_Send PyModule_AddObjectRef PyModule_AddType PyObject_CallNoArgs
    PyObject_GenericGetDict PyObject_GetAIter PyThreadState_GetFrame PyThreadState_GetID PyThreadState_GetInterpreter
    PyType_FromModuleAndSpec PyType_GetModule PyType_GetModuleState PyUnicode_AsUTF8AndSize
    Py_FileSystemDefaultEncodeErrors Py_GetArgcArgv Py_Is Py_IsFalse Py_IsNone Py_IsTrue Py_NewRef Py_XNewRef _Py_DecRef
    _Py_IncRef _Py_NegativeRefcount _Py_RefTotal
  "3.11":
    PyBuffer_FillContiguousStrides PyBuffer_FillInfo PyBuffer_FromContiguous PyBuffer_GetPointer PyBuffer_IsContiguous
    PyBuffer_Release PyBuffer_SizeFromFormat PyBuffer_ToContiguous PyErr_GetHandledException PyErr_SetHandledException
    PyExc_BaseExceptionGroup PyMemoryView_FromBuffer PyObject_CheckBuffer PyObject_CopyData PyObject_GetBuffer
    PyStructSequence_UnnamedField PyType_GetName PyType_GetQualName Py_Version
  "3.12":
    PyErr_DisplayException PyErr_GetRaisedException PyErr_SetRaisedException PyException_GetArgs PyException_SetArgs
    PyObject_GetTypeData PyObject_Vectorcall PyObject_VectorcallMethod PyType_FromMetaclass PyType_GetTypeDataSize
    PyVectorcall_Call PyVectorcall_NARGS
  "3.13":
    PyDict_GetItemRef PyDict_GetItemStringRef PyEval_GetFrameBuiltins PyEval_GetFrameGlobals PyEval_GetFrameLocals
    PyImport_AddModuleRef PyList_GetItemRef PyLong_AsInt PyMapping_GetOptionalItem PyMapping_GetOptionalItemString
    PyMapping_HasKeyStringWithError PyMapping_HasKeyWithError PyMem_RawCalloc PyMem_RawFree PyMem_RawMalloc
    PyMem_RawRealloc PyModule_Add PyObject_DelAttr PyObject_DelAttrString PyObject_GetOptionalAttr
    PyObject_GetOptionalAttrString PyObject_HasAttrStringWithError PyObject_HasAttrWithError PySys_Audit
    PySys_AuditTuple PyType_GetFullyQualifiedName PyType_GetModuleByDef PyType_GetModuleName PyUnicode_EqualToUTF8
    PyUnicode_EqualToUTF8AndSize PyWeakref_GetRef Py_GetConstant Py_GetConstantBorrowed Py_IsFinalizing _Py_SetRefcnt
  "3.14":
    PyIter_NextItem PyLong_AsInt32 PyLong_AsInt64 PyLong_AsNativeBytes PyLong_AsUInt32 PyLong_AsUInt64 PyLong_FromInt32
    PyLong_FromInt64 PyLong_FromNativeBytes PyLong_FromUInt32 PyLong_FromUInt64 PyLong_FromUnsignedNativeBytes
    PyType_Freeze PyType_GetBaseByToken PyUnicode_Equal Py_PACK_FULL_VERSION Py_PACK_VERSION Py_REFCNT Py_TYPE
  "3.15":
    PyABIInfo_Check PyCriticalSection2_Begin PyCriticalSection2_End PyCriticalSection_Begin PyCriticalSection_End
    PyDict_SetDefaultRef PyInterpreterGuard_Close PyInterpreterGuard_FromCurrent PyInterpreterGuard_FromView
    PyInterpreterView_Close PyInterpreterView_FromCurrent PyInterpreterView_FromMain PyLongWriter_Create
    PyLongWriter_Discard PyLongWriter_Finish PyLong_Export PyLong_FreeExport PyLong_GetNativeLayout PyModule_Exec
    PyModule_FromSlotsAndSpec PyModule_GetStateSize PyModule_GetState_DuringGC PyModule_GetToken
    PyModule_GetToken_DuringGC PyObject_CallFinalizerFromDealloc PyObject_GetTypeData_DuringGC PySys_GetAttr
    PySys_GetAttrString PySys_GetOptionalAttr PySys_GetOptionalAttrString PyThreadState_Ensure
    PyThreadState_EnsureFromView PyThreadState_Release PyType_FromSlots PyType_GetBaseByToken_DuringGC
    PyType_GetModuleByToken PyType_GetModuleByToken_DuringGC PyType_GetModuleState_DuringGC PyType_GetModule_DuringGC
    Py_IS_TYPE Py_SET_SIZE Py_SIZE
  "3.16":
    Py_HashBuffer
