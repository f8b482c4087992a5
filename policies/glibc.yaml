# The symbols of the parts of glibc that every Python has loaded, under the release that added them.
# scripts/symbol_tables.py writes this file.
date: 2026-12-25
symbols:
  "2.2.5":
    _Exit _IO_2_1_stderr_ _IO_2_1_stdin_ _IO_2_1_stdout_ _IO_adjust_column _IO_adjust_wcolumn _IO_default_doallocate
    _IO_default_finish _IO_default_pbackfail _IO_default_uflow _IO_default_xsgetn _IO_default_xsputn _IO_do_write
    _IO_doallocbuf _IO_fclose _IO_fdopen _IO_feof _IO_ferror _IO_fflush _IO_fgetpos _IO_fgetpos64 _IO_fgets
    _IO_file_attach _IO_file_close _IO_file_close_it _IO_file_doallocate _IO_file_finish _IO_file_fopen _IO_file_init
    _IO_file_jumps _IO_file_open _IO_file_overflow _IO_file_read _IO_file_seek _IO_file_seekoff _IO_file_setbuf
    _IO_file_stat _IO_file_sync _IO_file_underflow _IO_file_write _IO_file_xsputn _IO_flockfile _IO_flush_all
    _IO_flush_all_linebuffered _IO_fopen _IO_fprintf _IO_fputs _IO_fread _IO_free_backup_area _IO_free_wbackup_area
    _IO_fsetpos _IO_fsetpos64 _IO_ftell _IO_ftrylockfile _IO_funlockfile _IO_fwrite _IO_getc _IO_getline
    _IO_getline_info _IO_gets _IO_init _IO_init_marker _IO_init_wmarker _IO_iter_begin _IO_iter_end _IO_iter_file
    _IO_iter_next _IO_least_wmarker _IO_link_in _IO_list_all _IO_list_lock _IO_list_resetlock _IO_list_unlock
    _IO_marker_delta _IO_marker_difference _IO_padn _IO_peekc_locked _IO_popen _IO_printf _IO_proc_close _IO_proc_open
    _IO_putc _IO_puts _IO_remove_marker _IO_seekmark _IO_seekoff _IO_seekpos _IO_seekwmark _IO_setb _IO_setbuffer
    _IO_setvbuf _IO_sgetn _IO_sprintf _IO_sputbackc _IO_sputbackwc _IO_sscanf _IO_str_init_readonly _IO_str_init_static
    _IO_str_overflow _IO_str_pbackfail _IO_str_seekoff _IO_str_underflow _IO_sungetc _IO_sungetwc _IO_switch_to_get_mode
    _IO_switch_to_main_wget_area _IO_switch_to_wbackup_area _IO_switch_to_wget_mode _IO_un_link _IO_ungetc
    _IO_unsave_markers _IO_unsave_wmarkers _IO_vfprintf _IO_vfscanf _IO_vsprintf _IO_wdefault_doallocate
    _IO_wdefault_finish _IO_wdefault_pbackfail _IO_wdefault_uflow _IO_wdefault_xsgetn _IO_wdefault_xsputn _IO_wdo_write
    _IO_wdoallocbuf _IO_wfile_jumps _IO_wfile_overflow _IO_wfile_seekoff _IO_wfile_sync _IO_wfile_underflow
    _IO_wfile_xsputn _IO_wmarker_delta _IO_wsetb _LIB_VERSION __adjtimex __after_morecore_hook __arch_prctl __argz_count
    __argz_next __argz_stringify __asprintf __assert __assert_fail __assert_perror_fail __backtrace __backtrace_symbols
    __backtrace_symbols_fd __bsd_getpgrp __bzero __check_rhosts_file __clog10 __clog10f __clog10l __clone __close
    __cmsg_nxthdr __connect __ctype32_b __ctype32_tolower __ctype32_toupper __ctype_b __ctype_get_mb_cur_max
    __ctype_tolower __ctype_toupper __curbrk __cxa_atexit __cxa_finalize __cyg_profile_func_enter
    __cyg_profile_func_exit __daylight __dcgettext __default_morecore __dgettext __dn_comp __dn_expand __dn_skipname
    __dup2 __duplocale __endmntent __environ __errno_location __fbufsize __fcntl __ffs __finite __finitef __finitel
    __flbf __fork __fpclassify __fpclassifyf __fpclassifyl __fpending __fpu_control __fpurge __freadable __freading
    __free_hook __freelocale __fsetlocking __fwritable __fwriting __fxstat __fxstat64 __getdelim __getmntent_r
    __getpagesize __getpgid __getpid __gettimeofday __gmtime_r __h_errno_location __isalnum_l __isalpha_l __isascii_l
    __isblank_l __iscntrl_l __isdigit_l __isgraph_l __isinf __isinff __isinfl __islower_l __isnan __isnanf __isnanl
    __isprint_l __ispunct_l __isspace_l __isupper_l __iswalnum_l __iswalpha_l __iswblank_l __iswcntrl_l __iswctype
    __iswctype_l __iswdigit_l __iswgraph_l __iswlower_l __iswprint_l __iswpunct_l __iswspace_l __iswupper_l
    __iswxdigit_l __isxdigit_l __ivaliduser __key_decryptsession_pk_LOCAL __key_encryptsession_pk_LOCAL
    __key_gendes_LOCAL __libc_allocate_rtsig __libc_calloc __libc_current_sigrtmax __libc_current_sigrtmin __libc_free
    __libc_freeres __libc_init_first __libc_mallinfo __libc_malloc __libc_mallopt __libc_memalign __libc_pvalloc
    __libc_realloc __libc_sa_len __libc_stack_end __libc_start_main __libc_valloc __libdl_version_placeholder
    __libpthread_version_placeholder __librt_version_placeholder __libutil_version_placeholder __lseek __lxstat
    __lxstat64 __malloc_hook __malloc_initialize_hook __mbrlen __mbrtowc __memalign_hook __mempcpy __mempcpy_small
    __monstartup __morecore __newlocale __nl_langinfo_l __nss_configure_lookup __nss_database_lookup __nss_group_lookup
    __nss_hostname_digits_dots __nss_hosts_lookup __nss_next __nss_passwd_lookup __open __open64 __overflow __pipe
    __poll __pread64 __printf_fp __profile_frequency __progname __progname_full __pthread_getspecific
    __pthread_key_create __pthread_mutex_destroy __pthread_mutex_init __pthread_mutex_lock __pthread_mutex_trylock
    __pthread_mutex_unlock __pthread_mutexattr_destroy __pthread_mutexattr_init __pthread_mutexattr_settype
    __pthread_once __pthread_rwlock_destroy __pthread_rwlock_init __pthread_rwlock_rdlock __pthread_rwlock_tryrdlock
    __pthread_rwlock_trywrlock __pthread_rwlock_unlock __pthread_rwlock_wrlock __pthread_setspecific __pwrite64
    __rawmemchr __rcmd_errstr __read __realloc_hook __res_dnok __res_hnok __res_init __res_mailok __res_mkquery
    __res_nclose __res_ninit __res_nmkquery __res_nquery __res_nquerydomain __res_nsearch __res_nsend __res_ownok
    __res_query __res_querydomain __res_randomid __res_search __res_send __res_state __rpc_thread_createerr
    __rpc_thread_svc_fdset __rpc_thread_svc_max_pollfd __rpc_thread_svc_pollfd __sbrk __sched_get_priority_max
    __sched_get_priority_min __sched_getparam __sched_getscheduler __sched_setscheduler __sched_yield __secure_getenv
    __select __send __setmntent __setpgid __sigaction __sigaddset __sigdelset __sigismember __signbit __signbitf
    __signbitl __sigpause __sigsetjmp __sigsuspend __statfs __stpcpy __stpcpy_small __stpncpy __strcasecmp
    __strcasecmp_l __strcasestr __strcoll_l __strcpy_small __strcspn_c1 __strcspn_c2 __strcspn_c3 __strdup __strerror_r
    __strfmon_l __strncasecmp_l __strndup __strpbrk_c2 __strpbrk_c3 __strsep_1c __strsep_2c __strsep_3c __strsep_g
    __strspn_c1 __strspn_c2 __strspn_c3 __strtod_internal __strtod_l __strtof_internal __strtof_l __strtok_r
    __strtok_r_1c __strtol_internal __strtol_l __strtold_internal __strtold_l __strtoll_internal __strtoll_l
    __strtoul_internal __strtoul_l __strtoull_internal __strtoull_l __strverscmp __strxfrm_l __sysconf __sysctl
    __sysv_signal __timezone __toascii_l __tolower_l __toupper_l __towctrans __towctrans_l __towlower_l __towupper_l
    __tzname __uflow __underflow __vfork __vfscanf __vsnprintf __vsscanf __wait __waitpid __wcscasecmp_l __wcscoll_l
    __wcsncasecmp_l __wcstod_internal __wcstod_l __wcstof_internal __wcstof_l __wcstol_internal __wcstol_l
    __wcstold_internal __wcstold_l __wcstoll_internal __wcstoll_l __wcstoul_internal __wcstoul_l __wcstoull_internal
    __wcstoull_l __wcsxfrm_l __wctrans_l __wctype_l __woverflow __write __wuflow __wunderflow __xmknod __xpg_basename
    __xpg_sigpause __xstat __xstat64 _authenticate _dl_mcount _dl_mcount_wrapper _dl_mcount_wrapper_check _environ _exit
    _flushlbf _libc_intl_domainname _longjmp _mcleanup _mcount _nl_default_dirname _nl_domain_bindings _nl_msg_cat_cntr
    _null_auth _obstack _obstack_allocated_p _obstack_begin _obstack_begin_1 _obstack_free _obstack_memory_used
    _obstack_newchunk _pthread_cleanup_pop _pthread_cleanup_pop_restore _pthread_cleanup_push
    _pthread_cleanup_push_defer _r_debug _res _res_hconf _rpc_dtablesize _seterr_reply _setjmp _sys_errlist _sys_nerr
    _sys_siglist _tolower _toupper a64l abort abs accept access acct acos acosf acosh acoshf acoshl acosl addmntent
    addseverity adjtime adjtimex advance aio_cancel aio_cancel64 aio_error aio_error64 aio_fsync aio_fsync64 aio_init
    aio_read aio_read64 aio_return aio_return64 aio_suspend aio_suspend64 aio_write aio_write64 alarm alphasort
    alphasort64 arch_prctl argp_err_exit_status argp_error argp_failure argp_help argp_parse argp_program_bug_address
    argp_program_version argp_program_version_hook argp_state_help argp_usage argz_add argz_add_sep argz_append
    argz_count argz_create argz_create_sep argz_delete argz_extract argz_insert argz_next argz_replace argz_stringify
    asctime asctime_r asin asinf asinh asinhf asinhl asinl asprintf atan atan2 atan2f atan2l atanf atanh atanhf atanhl
    atanl atof atoi atol atoll authdes_create authdes_getucred authdes_pk_create authnone_create authunix_create
    authunix_create_default backtrace backtrace_symbols backtrace_symbols_fd basename bcmp bcopy bdflush bind
    bind_textdomain_codeset bindresvport bindtextdomain brk bsd_signal bsearch btowc bzero cabs cabsf cabsl cacos cacosf
    cacosh cacoshf cacoshl cacosl calloc callrpc canonicalize_file_name capget capset carg cargf cargl casin casinf
    casinh casinhf casinhl casinl catan catanf catanh catanhf catanhl catanl catclose catgets catopen cbc_crypt cbrt
    cbrtf cbrtl ccos ccosf ccosh ccoshf ccoshl ccosl ceil ceilf ceill cexp cexpf cexpl cfgetispeed cfgetospeed cfmakeraw
    cfree cfsetispeed cfsetospeed cfsetspeed chdir chflags chmod chown chroot cimag cimagf cimagl clearenv clearerr
    clearerr_unlocked clnt_broadcast clnt_create clnt_pcreateerror clnt_perrno clnt_perror clnt_spcreateerror
    clnt_sperrno clnt_sperror clntraw_create clnttcp_create clntudp_bufcreate clntudp_create clntunix_create clock
    clock_getcpuclockid clock_getres clock_gettime clock_nanosleep clock_settime clog clog10 clog10f clog10l clogf clogl
    clone close closedir closelog confstr conj conjf conjl connect copysign copysignf copysignl cos cosf cosh coshf
    coshl cosl cpow cpowf cpowl cproj cprojf cprojl creal crealf creall creat creat64 create_module csin csinf csinh
    csinhf csinhl csinl csqrt csqrtf csqrtl ctan ctanf ctanh ctanhf ctanhl ctanl ctermid ctime ctime_r cuserid daemon
    daylight dcgettext dcngettext delete_module des_setparity dgettext difftime dirfd dirname div dl_iterate_phdr dladdr
    dlclose dlerror dlopen dlsym dlvsym dngettext dprintf drand48 drand48_r drem dremf dreml dup dup2 dysize ecb_crypt
    ecvt ecvt_r endaliasent endfsent endgrent endhostent endmntent endnetent endnetgrent endprotoent endpwent endrpcent
    endservent endspent endttyent endusershell endutent endutxent environ envz_add envz_entry envz_get envz_merge
    envz_remove envz_strip erand48 erand48_r erf erfc erfcf erfcl erff erfl err error error_at_line error_message_count
    error_one_per_line error_print_progname errx ether_aton ether_aton_r ether_hostton ether_line ether_ntoa
    ether_ntoa_r ether_ntohost euidaccess execl execle execlp execv execve execvp exit exp exp10 exp10f exp10l exp2
    exp2f exp2l expf expl expm1 expm1f expm1l fabs fabsf fabsl fattach fchdir fchflags fchmod fchown fclose fcloseall
    fcntl fcvt fcvt_r fdatasync fdetach fdim fdimf fdiml fdopen feclearexcept fedisableexcept feenableexcept fegetenv
    fegetexcept fegetexceptflag fegetround feholdexcept feof feof_unlocked feraiseexcept ferror ferror_unlocked fesetenv
    fesetexceptflag fesetround fetestexcept feupdateenv fexecve fflush fflush_unlocked ffs ffsl ffsll fgetc
    fgetc_unlocked fgetgrent fgetgrent_r fgetpos fgetpos64 fgetpwent fgetpwent_r fgets fgets_unlocked fgetspent
    fgetspent_r fgetwc fgetwc_unlocked fgetws fgetws_unlocked fileno fileno_unlocked finite finitef finitel flock
    flockfile floor floorf floorl fma fmaf fmal fmax fmaxf fmaxl fmemopen fmin fminf fminl fmod fmodf fmodl fmtmsg
    fnmatch fopen fopen64 fopencookie fork forkpty fpathconf fprintf fputc fputc_unlocked fputs fputs_unlocked fputwc
    fputwc_unlocked fputws fputws_unlocked fread fread_unlocked free freeaddrinfo freopen freopen64 frexp frexpf frexpl
    fscanf fseek fseeko fseeko64 fsetpos fsetpos64 fstatfs fstatfs64 fstatvfs fstatvfs64 fsync ftell ftello ftello64
    ftime ftok ftruncate ftruncate64 ftrylockfile fts_children fts_close fts_open fts_read fts_set ftw ftw64 funlockfile
    fwide fwprintf fwrite fwrite_unlocked fwscanf gai_cancel gai_error gai_strerror gai_suspend gamma gammaf gammal gcvt
    get_avphys_pages get_current_dir_name get_kernel_syms get_myaddress get_nprocs get_nprocs_conf get_phys_pages
    getaddrinfo getaddrinfo_a getaliasbyname getaliasbyname_r getaliasent getaliasent_r getc getc_unlocked getchar
    getchar_unlocked getcontext getcwd getdate getdate_err getdate_r getdelim getdirentries getdirentries64
    getdomainname getdtablesize getegid getenv geteuid getfsent getfsfile getfsspec getgid getgrent getgrent_r getgrgid
    getgrgid_r getgrnam getgrnam_r getgrouplist getgroups gethostbyaddr gethostbyaddr_r gethostbyname gethostbyname2
    gethostbyname2_r gethostbyname_r gethostent gethostent_r gethostid gethostname getitimer getline getloadavg getlogin
    getlogin_r getmntent getmntent_r getmsg getnameinfo getnetbyaddr getnetbyaddr_r getnetbyname getnetbyname_r
    getnetent getnetent_r getnetgrent getnetgrent_r getnetname getopt getopt_long getopt_long_only getpagesize getpass
    getpeername getpgid getpgrp getpid getpmsg getppid getpriority getprotobyname getprotobyname_r getprotobynumber
    getprotobynumber_r getprotoent getprotoent_r getpt getpublickey getpw getpwent getpwent_r getpwnam getpwnam_r
    getpwuid getpwuid_r getresgid getresuid getrlimit getrlimit64 getrpcbyname getrpcbyname_r getrpcbynumber
    getrpcbynumber_r getrpcent getrpcent_r getrpcport getrusage gets getsecretkey getservbyname getservbyname_r
    getservbyport getservbyport_r getservent getservent_r getsid getsockname getsockopt getspent getspent_r getspnam
    getspnam_r getsubopt gettext gettimeofday getttyent getttynam getuid getusershell getutent getutent_r getutid
    getutid_r getutline getutline_r getutmp getutmpx getutxent getutxid getutxline getw getwc getwc_unlocked getwchar
    getwchar_unlocked getwd glob glob64 glob_pattern_p globfree globfree64 gmtime gmtime_r gnu_get_libc_release
    gnu_get_libc_version grantpt group_member gsignal gtty h_errlist h_nerr hasmntopt hcreate hcreate_r hdestroy
    hdestroy_r herror host2netname hsearch hsearch_r hstrerror htonl htons hypot hypotf hypotl iconv iconv_close
    iconv_open if_freenameindex if_indextoname if_nameindex if_nametoindex ilogb ilogbf ilogbl imaxabs imaxdiv
    in6addr_any in6addr_loopback index inet_addr inet_aton inet_lnaof inet_makeaddr inet_netof inet_network
    inet_nsap_addr inet_nsap_ntoa inet_ntoa inet_ntop inet_pton init_module initgroups initstate initstate_r innetgr
    insque ioctl ioperm iopl iruserok iruserok_af isalnum isalpha isascii isastream isatty isblank iscntrl isdigit
    isfdtype isgraph isinf isinff isinfl islower isnan isnanf isnanl isprint ispunct isspace isupper iswalnum iswalpha
    iswblank iswcntrl iswctype iswdigit iswgraph iswlower iswprint iswpunct iswspace iswupper iswxdigit isxdigit j0 j0f
    j0l j1 j1f j1l jn jnf jnl jrand48 jrand48_r key_decryptsession key_decryptsession_pk key_encryptsession
    key_encryptsession_pk key_gendes key_get_conv key_secretkey_is_set key_setnet key_setsecret kill killpg klogctl l64a
    labs lchown lckpwdf lcong48 lcong48_r ldexp ldexpf ldexpl ldiv lfind lgamma lgamma_r lgammaf lgammaf_r lgammal
    lgammal_r link lio_listio lio_listio64 listen llabs lldiv llrint llrintf llrintl llround llroundf llroundl llseek
    loc1 loc2 localeconv localtime localtime_r lockf lockf64 locs log log10 log10f log10l log1p log1pf log1pl log2 log2f
    log2l logb logbf logbl logf login login_tty logl logout logwtmp longjmp lrand48 lrand48_r lrint lrintf lrintl lround
    lroundf lroundl lsearch lseek lseek64 madvise makecontext mallinfo malloc malloc_stats malloc_trim
    malloc_usable_size mallopt mallwatch matherr mblen mbrlen mbrtowc mbsinit mbsnrtowcs mbsrtowcs mbstowcs mbtowc
    mcheck mcheck_check_all mcheck_pedantic mcount memalign memccpy memchr memcmp memcpy memfrob memmem memmove mempcpy
    memrchr memset mincore mkdir mkdtemp mkfifo mkstemp mkstemp64 mktemp mktime mlock mlockall mmap mmap64 modf modff
    modfl modify_ldt moncontrol monstartup mount mprobe mprotect mrand48 mrand48_r mremap msgctl msgget msgrcv msgsnd
    msync mtrace munlock munlockall munmap muntrace nan nanf nanl nanosleep nearbyint nearbyintf nearbyintl netname2host
    netname2user nextafter nextafterf nextafterl nexttoward nexttowardf nexttowardl nfsservctl nftw nftw64 ngettext nice
    nl_langinfo nrand48 nrand48_r ntohl ntohs ntp_adjtime ntp_gettime obstack_alloc_failed_handler obstack_exit_failure
    obstack_free obstack_printf obstack_vprintf on_exit open open64 open_memstream opendir openlog openpty optarg opterr
    optind optopt parse_printf_format passwd2des pathconf pause pclose perror personality pipe pivot_root pmap_getmaps
    pmap_getport pmap_rmtcall pmap_set pmap_unset poll popen posix_fadvise posix_fadvise64 posix_fallocate
    posix_fallocate64 posix_madvise posix_memalign posix_openpt posix_spawn posix_spawn_file_actions_addclose
    posix_spawn_file_actions_adddup2 posix_spawn_file_actions_addopen posix_spawn_file_actions_destroy
    posix_spawn_file_actions_init posix_spawnattr_destroy posix_spawnattr_getflags posix_spawnattr_getpgroup
    posix_spawnattr_getschedparam posix_spawnattr_getschedpolicy posix_spawnattr_getsigdefault
    posix_spawnattr_getsigmask posix_spawnattr_init posix_spawnattr_setflags posix_spawnattr_setpgroup
    posix_spawnattr_setschedparam posix_spawnattr_setschedpolicy posix_spawnattr_setsigdefault
    posix_spawnattr_setsigmask posix_spawnp pow pow10 pow10f pow10l powf powl prctl pread pread64 printf printf_size
    printf_size_info profil program_invocation_name program_invocation_short_name pselect psignal pthread_atfork
    pthread_attr_destroy pthread_attr_getdetachstate pthread_attr_getguardsize pthread_attr_getinheritsched
    pthread_attr_getschedparam pthread_attr_getschedpolicy pthread_attr_getscope pthread_attr_getstack
    pthread_attr_getstackaddr pthread_attr_getstacksize pthread_attr_init pthread_attr_setdetachstate
    pthread_attr_setguardsize pthread_attr_setinheritsched pthread_attr_setschedparam pthread_attr_setschedpolicy
    pthread_attr_setscope pthread_attr_setstack pthread_attr_setstackaddr pthread_attr_setstacksize
    pthread_barrier_destroy pthread_barrier_init pthread_barrier_wait pthread_barrierattr_destroy
    pthread_barrierattr_init pthread_barrierattr_setpshared pthread_cancel pthread_cond_broadcast pthread_cond_destroy
    pthread_cond_init pthread_cond_signal pthread_cond_timedwait pthread_cond_wait pthread_condattr_destroy
    pthread_condattr_getpshared pthread_condattr_init pthread_condattr_setpshared pthread_create pthread_detach
    pthread_equal pthread_exit pthread_getattr_np pthread_getconcurrency pthread_getcpuclockid pthread_getschedparam
    pthread_getspecific pthread_join pthread_key_create pthread_key_delete pthread_kill pthread_kill_other_threads_np
    pthread_mutex_destroy pthread_mutex_init pthread_mutex_lock pthread_mutex_timedlock pthread_mutex_trylock
    pthread_mutex_unlock pthread_mutexattr_destroy pthread_mutexattr_getkind_np pthread_mutexattr_getpshared
    pthread_mutexattr_gettype pthread_mutexattr_init pthread_mutexattr_setkind_np pthread_mutexattr_setpshared
    pthread_mutexattr_settype pthread_once pthread_rwlock_destroy pthread_rwlock_init pthread_rwlock_rdlock
    pthread_rwlock_timedrdlock pthread_rwlock_timedwrlock pthread_rwlock_tryrdlock pthread_rwlock_trywrlock
    pthread_rwlock_unlock pthread_rwlock_wrlock pthread_rwlockattr_destroy pthread_rwlockattr_getkind_np
    pthread_rwlockattr_getpshared pthread_rwlockattr_init pthread_rwlockattr_setkind_np pthread_rwlockattr_setpshared
    pthread_self pthread_setcancelstate pthread_setcanceltype pthread_setconcurrency pthread_setschedparam
    pthread_setspecific pthread_sigmask pthread_spin_destroy pthread_spin_init pthread_spin_lock pthread_spin_trylock
    pthread_spin_unlock pthread_testcancel pthread_yield ptrace ptsname ptsname_r putc putc_unlocked putchar
    putchar_unlocked putenv putgrent putmsg putpmsg putpwent puts putspent pututline pututxline putw putwc
    putwc_unlocked putwchar putwchar_unlocked pvalloc pwrite pwrite64 qecvt qecvt_r qfcvt qfcvt_r qgcvt qsort
    query_module quotactl raise rand rand_r random random_r rawmemchr rcmd rcmd_af re_comp re_compile_fastmap
    re_compile_pattern re_exec re_match re_match_2 re_max_failures re_search re_search_2 re_set_registers re_set_syntax
    re_syntax_options read readdir readdir64 readdir64_r readdir_r readlink readv realloc realpath reboot recv recvfrom
    recvmsg regcomp regerror regexec regfree register_printf_function registerrpc remainder remainderf remainderl remove
    remque remquo remquof remquol rename revoke rewind rewinddir rexec rexec_af rexecoptions rindex rint rintf rintl
    rmdir round roundf roundl rpc_createerr rpmatch rresvport rresvport_af rtime ruserok ruserok_af ruserpass sbrk scalb
    scalbf scalbl scalbln scalblnf scalblnl scalbn scalbnf scalbnl scandir scandir64 scanf sched_get_priority_max
    sched_get_priority_min sched_getparam sched_getscheduler sched_rr_get_interval sched_setparam sched_setscheduler
    sched_yield seed48 seed48_r seekdir select sem_close sem_destroy sem_getvalue sem_init sem_open sem_post
    sem_timedwait sem_trywait sem_unlink sem_wait semctl semget semop send sendfile sendmsg sendto setaliasent setbuf
    setbuffer setcontext setdomainname setegid setenv seteuid setfsent setfsgid setfsuid setgid setgrent setgroups
    sethostent sethostid sethostname setitimer setjmp setlinebuf setlocale setlogin setlogmask setmntent setnetent
    setnetgrent setpgid setpgrp setpriority setprotoent setpwent setregid setresgid setresuid setreuid setrlimit
    setrlimit64 setrpcent setservent setsid setsockopt setspent setstate setstate_r settimeofday setttyent setuid
    setusershell setutent setutxent setvbuf sgetspent sgetspent_r shm_open shm_unlink shmat shmctl shmdt shmget shutdown
    sigaction sigaddset sigaltstack sigandset sigblock sigdelset sigemptyset sigfillset siggetmask sighold sigignore
    siginterrupt sigisemptyset sigismember siglongjmp signal signgam significand significandf significandl sigorset
    sigpause sigpending sigprocmask sigqueue sigrelse sigreturn sigset sigsetmask sigstack sigsuspend sigtimedwait
    sigvec sigwait sigwaitinfo sin sincos sincosf sincosl sinf sinh sinhf sinhl sinl sleep snprintf sockatmark socket
    socketpair sprintf sprofil sqrt sqrtf sqrtl srand srand48 srand48_r srandom srandom_r sscanf ssignal sstk statfs
    statfs64 statvfs statvfs64 stderr stdin stdout step stime stpcpy stpncpy strcasecmp strcasestr strcat strchr
    strchrnul strcmp strcoll strcpy strcspn strdup strerror strerror_r strfmon strfry strftime strlen strncasecmp
    strncat strncmp strncpy strndup strnlen strpbrk strptime strrchr strsep strsignal strspn strstr strtod strtof
    strtoimax strtok strtok_r strtol strtold strtoll strtoq strtoul strtoull strtoumax strtouq strverscmp strxfrm stty
    svc_exit svc_fdset svc_getreq svc_getreq_common svc_getreq_poll svc_getreqset svc_max_pollfd svc_pollfd svc_register
    svc_run svc_sendreply svc_unregister svcauthdes_stats svcerr_auth svcerr_decode svcerr_noproc svcerr_noprog
    svcerr_progvers svcerr_systemerr svcerr_weakauth svcfd_create svcraw_create svctcp_create svcudp_bufcreate
    svcudp_create svcudp_enablecache svcunix_create svcunixfd_create swab swapcontext swapoff swapon swprintf swscanf
    symlink sync sys_errlist sys_nerr sys_sigabbrev sys_siglist syscall sysconf sysctl sysinfo syslog system sysv_signal
    tan tanf tanh tanhf tanhl tanl tcdrain tcflow tcflush tcgetattr tcgetpgrp tcgetsid tcsendbreak tcsetattr tcsetpgrp
    tdelete tdestroy telldir tempnam textdomain tfind tgamma tgammaf tgammal time timegm timelocal timer_create
    timer_delete timer_getoverrun timer_gettime timer_settime times timezone tmpfile tmpfile64 tmpnam tmpnam_r toascii
    tolower toupper towctrans towlower towupper tr_break trunc truncate truncate64 truncf truncl tsearch ttyname
    ttyname_r ttyslot twalk tzname tzset ualarm ulckpwdf ulimit umask umount umount2 uname ungetc ungetwc unlink
    unlockpt unsetenv updwtmp updwtmpx uselib user2netname usleep ustat utime utimes utmpname utmpxname valloc vasprintf
    vdprintf verr verrx versionsort versionsort64 vfork vfprintf vfscanf vfwprintf vfwscanf vhangup vlimit vprintf
    vscanf vsnprintf vsprintf vsscanf vswprintf vswscanf vsyslog vtimes vwarn vwarnx vwprintf vwscanf wait wait3 wait4
    waitid waitpid warn warnx wcpcpy wcpncpy wcrtomb wcscasecmp wcscat wcschr wcschrnul wcscmp wcscoll wcscpy wcscspn
    wcsdup wcsftime wcslen wcsncasecmp wcsncat wcsncmp wcsncpy wcsnlen wcsnrtombs wcspbrk wcsrchr wcsrtombs wcsspn
    wcsstr wcstod wcstof wcstoimax wcstok wcstol wcstold wcstoll wcstombs wcstoq wcstoul wcstoull wcstoumax wcstouq
    wcswcs wcswidth wcsxfrm wctob wctomb wctrans wctype wcwidth wmemchr wmemcmp wmemcpy wmemmove wmempcpy wmemset
    wordexp wordfree wprintf write writev wscanf xdecrypt xdr_accepted_reply xdr_array xdr_authdes_cred xdr_authdes_verf
    xdr_authunix_parms xdr_bool xdr_bytes xdr_callhdr xdr_callmsg xdr_char xdr_cryptkeyarg xdr_cryptkeyarg2
    xdr_cryptkeyres xdr_des_block xdr_double xdr_enum xdr_float xdr_free xdr_getcredres xdr_hyper xdr_int xdr_int16_t
    xdr_int32_t xdr_int64_t xdr_int8_t xdr_key_netstarg xdr_key_netstres xdr_keybuf xdr_keystatus xdr_long
    xdr_longlong_t xdr_netnamestr xdr_netobj xdr_opaque xdr_opaque_auth xdr_pmap xdr_pmaplist xdr_pointer xdr_reference
    xdr_rejected_reply xdr_replymsg xdr_rmtcall_args xdr_rmtcallres xdr_short xdr_sizeof xdr_string xdr_u_char
    xdr_u_hyper xdr_u_int xdr_u_long xdr_u_longlong_t xdr_u_short xdr_uint16_t xdr_uint32_t xdr_uint64_t xdr_uint8_t
    xdr_union xdr_unixcred xdr_vector xdr_void xdr_wrapstring xdrmem_create xdrrec_create xdrrec_endofrecord xdrrec_eof
    xdrrec_skiprecord xdrstdio_create xencrypt xprt_register xprt_unregister y0 y0f y0l y1 y1f y1l yn ynf ynl
  "2.2.6":
    __nanosleep
  "2.3":
    __ctype_b_loc __ctype_tolower_loc __ctype_toupper_loc __isctype __strftime_l __tls_get_addr __uselocale __wcsftime_l
    duplocale fgetxattr flistxattr freeifaddrs freelocale fremovexattr fsetxattr futimes getifaddrs getxattr isalnum_l
    isalpha_l isblank_l iscntrl_l isctype isdigit_l isgraph_l islower_l isprint_l ispunct_l isspace_l isupper_l
    iswalnum_l iswalpha_l iswblank_l iswcntrl_l iswctype_l iswdigit_l iswgraph_l iswlower_l iswprint_l iswpunct_l
    iswspace_l iswupper_l iswxdigit_l isxdigit_l lgetxattr listxattr llistxattr lremovexattr lsetxattr lutimes newlocale
    nl_langinfo_l readahead removexattr sendfile64 setxattr strcasecmp_l strcoll_l strfmon_l strftime_l strncasecmp_l
    strtod_l strtof_l strtol_l strtold_l strtoul_l strxfrm_l tolower_l toupper_l towctrans_l towlower_l towupper_l
    uselocale wcscasecmp_l wcscoll_l wcsftime_l wcsncasecmp_l wcstod_l wcstof_l wcstol_l wcstold_l wcstoll_l wcstoul_l
    wcstoull_l wcsxfrm_l wctrans_l wctype_l
  "2.3.2":
    __register_atfork epoll_create epoll_ctl epoll_wait lchmod strptime_l
  "2.3.3":
    __pthread_cleanup_routine __pthread_register_cancel __pthread_register_cancel_defer __pthread_unregister_cancel
    __pthread_unregister_cancel_restore __pthread_unwind_next dladdr1 dlinfo gnu_dev_major gnu_dev_makedev gnu_dev_minor
    inet6_option_alloc inet6_option_append inet6_option_find inet6_option_init inet6_option_next inet6_option_space
    pthread_attr_getaffinity_np pthread_attr_setaffinity_np pthread_barrierattr_getpshared pthread_condattr_getclock
    pthread_condattr_setclock pthread_getaffinity_np pthread_setaffinity_np pthread_timedjoin_np pthread_tryjoin_np
    remap_file_pages sched_getaffinity sched_setaffinity semtimedop strtoll_l strtoull_l
  "2.3.4":
    __chk_fail __fprintf_chk __gets_chk __memcpy_chk __memmove_chk __mempcpy_chk __memset_chk __printf_chk
    __snprintf_chk __sprintf_chk __stpcpy_chk __strcat_chk __strcpy_chk __strncat_chk __strncpy_chk __vfprintf_chk
    __vprintf_chk __vsnprintf_chk __vsprintf_chk __xpg_strerror_r dlmopen getipv4sourcefilter getsourcefilter mq_close
    mq_getattr mq_notify mq_open mq_receive mq_send mq_setattr mq_timedreceive mq_timedsend mq_unlink
    pthread_setschedprio setipv4sourcefilter setsourcefilter xdr_quad_t xdr_u_quad_t
  "2.4":
    __confstr_chk __fgets_chk __fgets_unlocked_chk __fgetws_chk __fgetws_unlocked_chk __fwprintf_chk __fxstatat
    __fxstatat64 __getcwd_chk __getdomainname_chk __getgroups_chk __gethostname_chk __getlogin_r_chk __getwd_chk
    __mbsnrtowcs_chk __mbsrtowcs_chk __mbstowcs_chk __pread64_chk __pread_chk __ptsname_r_chk __read_chk __readlink_chk
    __realpath_chk __recv_chk __recvfrom_chk __stack_chk_fail __stpncpy_chk __swprintf_chk __syslog_chk __ttyname_r_chk
    __vfwprintf_chk __vswprintf_chk __vsyslog_chk __vwprintf_chk __wcpcpy_chk __wcpncpy_chk __wcrtomb_chk __wcscat_chk
    __wcscpy_chk __wcsncat_chk __wcsncpy_chk __wcsnrtombs_chk __wcsrtombs_chk __wcstombs_chk __wctomb_chk __wmemcpy_chk
    __wmemmove_chk __wmempcpy_chk __wmemset_chk __wprintf_chk __xmknodat eaccess faccessat fchmodat fchownat fdopendir
    futimesat inotify_add_watch inotify_init inotify_rm_watch linkat mkdirat mkfifoat open_wmemstream openat openat64
    ppoll pthread_mutex_consistent_np pthread_mutex_getprioceiling pthread_mutex_setprioceiling
    pthread_mutexattr_getprioceiling pthread_mutexattr_getprotocol pthread_mutexattr_getrobust_np
    pthread_mutexattr_setprioceiling pthread_mutexattr_setprotocol pthread_mutexattr_setrobust_np readlinkat renameat
    symlinkat unlinkat unshare
  "2.5":
    __readlinkat_chk inet6_opt_append inet6_opt_find inet6_opt_finish inet6_opt_get_val inet6_opt_init inet6_opt_next
    inet6_opt_set_val inet6_rth_add inet6_rth_getaddr inet6_rth_init inet6_rth_reverse inet6_rth_segments
    inet6_rth_space splice tee vmsplice
  "2.6":
    __sched_cpucount epoll_pwait futimens sched_getcpu strerror_l sync_file_range utimensat
  "2.7":
    __fread_chk __fread_unlocked_chk __isoc99_fscanf __isoc99_fwscanf __isoc99_scanf __isoc99_sscanf __isoc99_swscanf
    __isoc99_vfscanf __isoc99_vfwscanf __isoc99_vscanf __isoc99_vsscanf __isoc99_vswscanf __isoc99_vwscanf
    __isoc99_wscanf __mq_open_2 __open64_2 __open_2 __openat64_2 __openat_2 __sched_cpualloc __sched_cpufree eventfd
    eventfd_read eventfd_write mkostemp mkostemp64 signalfd
  "2.8":
    __asprintf_chk __dprintf_chk __obstack_printf_chk __obstack_vprintf_chk __vasprintf_chk __vdprintf_chk qsort_r
    timerfd_create timerfd_gettime timerfd_settime
  "2.9":
    dup3 epoll_create1 inotify_init1 ns_name_compress ns_name_ntop ns_name_pack ns_name_pton ns_name_skip
    ns_name_uncompress ns_name_unpack pipe2
  "2.10":
    __cxa_at_quick_exit __posix_getopt accept4 endsgent fallocate fallocate64 fgetsgent fgetsgent_r getsgent getsgent_r
    getsgnam getsgnam_r malloc_info preadv preadv64 psiginfo putsgent pwritev pwritev64 quick_exit
    register_printf_modifier register_printf_specifier register_printf_type setsgent sgetsgent sgetsgent_r
  "2.11":
    __longjmp_chk execvpe mkostemps mkostemps64 mkstemps mkstemps64 pthread_sigqueue
  "2.12":
    ntp_gettimex pthread_getname_np pthread_mutex_consistent pthread_mutexattr_getrobust pthread_mutexattr_setrobust
    pthread_setname_np recvmmsg
  "2.13":
    __fentry__ fanotify_init fanotify_mark prlimit prlimit64
  "2.14":
    clock_adjtime name_to_handle_at open_by_handle_at sendmmsg setns syncfs
  "2.15":
    __acos_finite __acosf_finite __acosh_finite __acoshf_finite __acoshl_finite __acosl_finite __asin_finite
    __asinf_finite __asinl_finite __atan2_finite __atan2f_finite __atan2l_finite __atanh_finite __atanhf_finite
    __atanhl_finite __cosh_finite __coshf_finite __coshl_finite __exp10_finite __exp10f_finite __exp10l_finite
    __exp2_finite __exp2f_finite __exp2l_finite __exp_finite __expf_finite __expl_finite __fdelt_chk __fdelt_warn
    __fmod_finite __fmodf_finite __fmodl_finite __gamma_r_finite __gammaf_r_finite __gammal_r_finite __hypot_finite
    __hypotf_finite __hypotl_finite __j0_finite __j0f_finite __j0l_finite __j1_finite __j1f_finite __j1l_finite
    __jn_finite __jnf_finite __jnl_finite __lgamma_r_finite __lgammaf_r_finite __lgammal_r_finite __log10_finite
    __log10f_finite __log10l_finite __log2_finite __log2f_finite __log2l_finite __log_finite __logf_finite __logl_finite
    __pow_finite __powf_finite __powl_finite __remainder_finite __remainderf_finite __remainderl_finite __scalb_finite
    __scalbf_finite __scalbl_finite __sinh_finite __sinhf_finite __sinhl_finite __sqrt_finite __sqrtf_finite
    __sqrtl_finite __y0_finite __y0f_finite __y0l_finite __y1_finite __y1f_finite __y1l_finite __yn_finite __ynf_finite
    __ynl_finite process_vm_readv process_vm_writev scandirat scandirat64
  "2.16":
    __getauxval __poll_chk __ppoll_chk aligned_alloc c16rtomb c32rtomb getauxval mbrtoc16 mbrtoc32 timespec_get
  "2.17":
    secure_getenv
  "2.18":
    __cxa_thread_atexit_impl __issignaling __issignalingf __issignalingl pthread_getattr_default_np
    pthread_setattr_default_np
  "2.23":
    __signgam fts64_children fts64_close fts64_open fts64_read fts64_set
  "2.24":
    nextdown nextdownf nextdownl nextup nextupf nextupl
  "2.25":
    __explicit_bzero_chk __iscanonicall __iseqsig __iseqsigf __iseqsigl canonicalize canonicalizef canonicalizel
    explicit_bzero fegetmode fesetexcept fesetmode fetestexceptflag fmaxmag fmaxmagf fmaxmagl fminmag fminmagf fminmagl
    fromfp fromfpf fromfpl fromfpx fromfpxf fromfpxl getentropy getpayload getpayloadf getpayloadl getrandom llogb
    llogbf llogbl roundeven roundevenf roundevenl setpayload setpayloadf setpayloadl setpayloadsig setpayloadsigf
    setpayloadsigl strfromd strfromf strfroml totalorder totalorderf totalorderl totalordermag totalordermagf
    totalordermagl ufromfp ufromfpf ufromfpl ufromfpx ufromfpxf ufromfpxl
  "2.26":
    __acosf128_finite __acoshf128_finite __asinf128_finite __atan2f128_finite __atanhf128_finite __coshf128_finite
    __exp10f128_finite __exp2f128_finite __expf128_finite __finitef128 __fmodf128_finite __fpclassifyf128
    __gammaf128_r_finite __hypotf128_finite __iseqsigf128 __isinff128 __isnanf128 __issignalingf128 __j0f128_finite
    __j1f128_finite __jnf128_finite __lgammaf128_r_finite __log10f128_finite __log2f128_finite __logf128_finite
    __powf128_finite __remainderf128_finite __signbitf128 __sinhf128_finite __sqrtf128_finite __strtof128_internal
    __wcstof128_internal __y0f128_finite __y1f128_finite __ynf128_finite acosf128 acoshf128 asinf128 asinhf128 atan2f128
    atanf128 atanhf128 cabsf128 cacosf128 cacoshf128 canonicalizef128 cargf128 casinf128 casinhf128 catanf128 catanhf128
    cbrtf128 ccosf128 ccoshf128 ceilf128 cexpf128 cimagf128 clog10f128 clogf128 conjf128 copysignf128 cosf128 coshf128
    cpowf128 cprojf128 crealf128 csinf128 csinhf128 csqrtf128 ctanf128 ctanhf128 erfcf128 erff128 exp10f128 exp2f128
    expf128 expm1f128 fabsf128 fdimf128 floorf128 fmaf128 fmaxf128 fmaxmagf128 fminf128 fminmagf128 fmodf128 frexpf128
    fromfpf128 fromfpxf128 getpayloadf128 hypotf128 ilogbf128 j0f128 j1f128 jnf128 ldexpf128 lgammaf128 lgammaf128_r
    llogbf128 llrintf128 llroundf128 log10f128 log1pf128 log2f128 logbf128 logf128 lrintf128 lroundf128 modff128 nanf128
    nearbyintf128 nextafterf128 nextdownf128 nextupf128 powf128 preadv2 preadv64v2 pwritev2 pwritev64v2 reallocarray
    remainderf128 remquof128 rintf128 roundevenf128 roundf128 scalblnf128 scalbnf128 setpayloadf128 setpayloadsigf128
    sincosf128 sinf128 sinhf128 sqrtf128 strfromf128 strtof128 strtof128_l tanf128 tanhf128 tgammaf128 totalorderf128
    totalordermagf128 truncf128 ufromfpf128 ufromfpxf128 wcstof128 wcstof128_l y0f128 y1f128 ynf128
  "2.27":
    acosf32 acosf32x acosf64 acosf64x acoshf32 acoshf32x acoshf64 acoshf64x asinf32 asinf32x asinf64 asinf64x asinhf32
    asinhf32x asinhf64 asinhf64x atan2f32 atan2f32x atan2f64 atan2f64x atanf32 atanf32x atanf64 atanf64x atanhf32
    atanhf32x atanhf64 atanhf64x cabsf32 cabsf32x cabsf64 cabsf64x cacosf32 cacosf32x cacosf64 cacosf64x cacoshf32
    cacoshf32x cacoshf64 cacoshf64x canonicalizef32 canonicalizef32x canonicalizef64 canonicalizef64x cargf32 cargf32x
    cargf64 cargf64x casinf32 casinf32x casinf64 casinf64x casinhf32 casinhf32x casinhf64 casinhf64x catanf32 catanf32x
    catanf64 catanf64x catanhf32 catanhf32x catanhf64 catanhf64x cbrtf32 cbrtf32x cbrtf64 cbrtf64x ccosf32 ccosf32x
    ccosf64 ccosf64x ccoshf32 ccoshf32x ccoshf64 ccoshf64x ceilf32 ceilf32x ceilf64 ceilf64x cexpf32 cexpf32x cexpf64
    cexpf64x cimagf32 cimagf32x cimagf64 cimagf64x clog10f32 clog10f32x clog10f64 clog10f64x clogf32 clogf32x clogf64
    clogf64x conjf32 conjf32x conjf64 conjf64x copy_file_range copysignf32 copysignf32x copysignf64 copysignf64x cosf32
    cosf32x cosf64 cosf64x coshf32 coshf32x coshf64 coshf64x cpowf32 cpowf32x cpowf64 cpowf64x cprojf32 cprojf32x
    cprojf64 cprojf64x crealf32 crealf32x crealf64 crealf64x csinf32 csinf32x csinf64 csinf64x csinhf32 csinhf32x
    csinhf64 csinhf64x csqrtf32 csqrtf32x csqrtf64 csqrtf64x ctanf32 ctanf32x ctanf64 ctanf64x ctanhf32 ctanhf32x
    ctanhf64 ctanhf64x erfcf32 erfcf32x erfcf64 erfcf64x erff32 erff32x erff64 erff64x exp10f32 exp10f32x exp10f64
    exp10f64x exp2f32 exp2f32x exp2f64 exp2f64x expf32 expf32x expf64 expf64x expm1f32 expm1f32x expm1f64 expm1f64x
    fabsf32 fabsf32x fabsf64 fabsf64x fdimf32 fdimf32x fdimf64 fdimf64x floorf32 floorf32x floorf64 floorf64x fmaf32
    fmaf32x fmaf64 fmaf64x fmaxf32 fmaxf32x fmaxf64 fmaxf64x fmaxmagf32 fmaxmagf32x fmaxmagf64 fmaxmagf64x fminf32
    fminf32x fminf64 fminf64x fminmagf32 fminmagf32x fminmagf64 fminmagf64x fmodf32 fmodf32x fmodf64 fmodf64x frexpf32
    frexpf32x frexpf64 frexpf64x fromfpf32 fromfpf32x fromfpf64 fromfpf64x fromfpxf32 fromfpxf32x fromfpxf64 fromfpxf64x
    getpayloadf32 getpayloadf32x getpayloadf64 getpayloadf64x hypotf32 hypotf32x hypotf64 hypotf64x ilogbf32 ilogbf32x
    ilogbf64 ilogbf64x j0f32 j0f32x j0f64 j0f64x j1f32 j1f32x j1f64 j1f64x jnf32 jnf32x jnf64 jnf64x ldexpf32 ldexpf32x
    ldexpf64 ldexpf64x lgammaf32 lgammaf32_r lgammaf32x lgammaf32x_r lgammaf64 lgammaf64_r lgammaf64x lgammaf64x_r
    llogbf32 llogbf32x llogbf64 llogbf64x llrintf32 llrintf32x llrintf64 llrintf64x llroundf32 llroundf32x llroundf64
    llroundf64x log10f32 log10f32x log10f64 log10f64x log1pf32 log1pf32x log1pf64 log1pf64x log2f32 log2f32x log2f64
    log2f64x logbf32 logbf32x logbf64 logbf64x logf32 logf32x logf64 logf64x lrintf32 lrintf32x lrintf64 lrintf64x
    lroundf32 lroundf32x lroundf64 lroundf64x memfd_create mlock2 modff32 modff32x modff64 modff64x nanf32 nanf32x
    nanf64 nanf64x nearbyintf32 nearbyintf32x nearbyintf64 nearbyintf64x nextafterf32 nextafterf32x nextafterf64
    nextafterf64x nextdownf32 nextdownf32x nextdownf64 nextdownf64x nextupf32 nextupf32x nextupf64 nextupf64x pkey_alloc
    pkey_free pkey_get pkey_mprotect pkey_set powf32 powf32x powf64 powf64x remainderf32 remainderf32x remainderf64
    remainderf64x remquof32 remquof32x remquof64 remquof64x rintf32 rintf32x rintf64 rintf64x roundevenf32 roundevenf32x
    roundevenf64 roundevenf64x roundf32 roundf32x roundf64 roundf64x scalblnf32 scalblnf32x scalblnf64 scalblnf64x
    scalbnf32 scalbnf32x scalbnf64 scalbnf64x setpayloadf32 setpayloadf32x setpayloadf64 setpayloadf64x setpayloadsigf32
    setpayloadsigf32x setpayloadsigf64 setpayloadsigf64x sincosf32 sincosf32x sincosf64 sincosf64x sinf32 sinf32x sinf64
    sinf64x sinhf32 sinhf32x sinhf64 sinhf64x sqrtf32 sqrtf32x sqrtf64 sqrtf64x strfromf32 strfromf32x strfromf64
    strfromf64x strtof32 strtof32_l strtof32x strtof32x_l strtof64 strtof64_l strtof64x strtof64x_l tanf32 tanf32x
    tanf64 tanf64x tanhf32 tanhf32x tanhf64 tanhf64x tgammaf32 tgammaf32x tgammaf64 tgammaf64x totalorderf32
    totalorderf32x totalorderf64 totalorderf64x totalordermagf32 totalordermagf32x totalordermagf64 totalordermagf64x
    truncf32 truncf32x truncf64 truncf64x ufromfpf32 ufromfpf32x ufromfpf64 ufromfpf64x ufromfpxf32 ufromfpxf32x
    ufromfpxf64 ufromfpxf64x wcstof32 wcstof32_l wcstof32x wcstof32x_l wcstof64 wcstof64_l wcstof64x wcstof64x_l y0f32
    y0f32x y0f64 y0f64x y1f32 y1f32x y1f64 y1f64x ynf32 ynf32x ynf64 ynf64x
  "2.28":
    call_once cnd_broadcast cnd_destroy cnd_init cnd_signal cnd_timedwait cnd_wait daddl ddivl dmull dsubl f32addf128
    f32addf32x f32addf64 f32addf64x f32divf128 f32divf32x f32divf64 f32divf64x f32mulf128 f32mulf32x f32mulf64
    f32mulf64x f32subf128 f32subf32x f32subf64 f32subf64x f32xaddf128 f32xaddf64 f32xaddf64x f32xdivf128 f32xdivf64
    f32xdivf64x f32xmulf128 f32xmulf64 f32xmulf64x f32xsubf128 f32xsubf64 f32xsubf64x f64addf128 f64addf64x f64divf128
    f64divf64x f64mulf128 f64mulf64x f64subf128 f64subf64x f64xaddf128 f64xdivf128 f64xmulf128 f64xsubf128 fadd faddl
    fcntl64 fdiv fdivl fmul fmull fsub fsubl mtx_destroy mtx_init mtx_lock mtx_timedlock mtx_trylock mtx_unlock
    renameat2 statx thrd_create thrd_current thrd_detach thrd_equal thrd_exit thrd_join thrd_sleep thrd_yield tss_create
    tss_delete tss_get tss_set
  "2.29":
    getcpu posix_spawn_file_actions_addchdir_np posix_spawn_file_actions_addfchdir_np
  "2.30":
    getdents64 gettid pthread_cond_clockwait pthread_mutex_clocklock pthread_rwlock_clockrdlock
    pthread_rwlock_clockwrlock sem_clockwait tgkill twalk_r
  "2.31":
    pthread_clockjoin_np
  "2.32":
    __libc_single_threaded pthread_attr_getsigmask_np pthread_attr_setsigmask_np sigabbrev_np sigdescr_np
    strerrordesc_np strerrorname_np
  "2.33":
    __x86_get_cpuid_feature_leaf fstat fstat64 fstatat fstatat64 lstat lstat64 mallinfo2 mknod mknodat stat stat64
  "2.34":
    _Fork __rtld_version_placeholder close_range closefrom dn_comp dn_expand dn_skipname execveat
    posix_spawn_file_actions_addclosefrom_np res_dnok res_hnok res_mailok res_mkquery res_nmkquery res_nquery
    res_nquerydomain res_nsearch res_nsend res_ownok res_query res_querydomain res_search res_send timespec_getres
  "2.35":
    __rseq_flags __rseq_offset __rseq_size
