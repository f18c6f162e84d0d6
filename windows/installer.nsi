; Installs for one user, with no administrator. It never touches the data folder.
Target amd64-unicode
Name "Rollbook"
OutFile "${OUT}"
InstallDir "$LOCALAPPDATA\Programs\Rollbook"
RequestExecutionLevel user
ManifestDPIAware true
BrandingText "Rollbook ${VERSION}"

!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Rollbook"
!define START "$INSTDIR\Start Rollbook.exe"
InstallDirRegKey HKCU "${ENTRY}" InstallLocation

!include MUI2.nsh
!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEPAGE_TEXT "This puts Rollbook in your Start menu. It needs no internet and no administrator.$\n$\n\
    If you have Rollbook already, it is replaced, and your classes stay as they are."
!define MUI_FINISHPAGE_RUN "${START}"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "This removes the program. Your classes stay in your data folder."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Only what an install put there, and only while none of it is running.
!macro RemoveProgram
    IfFileExists "$INSTDIR\rollbook.cmd" 0 removed
    IfFileExists "$INSTDIR\runtime\python311.dll" 0 stopped
check:
    ClearErrors
    FileOpen $0 "$INSTDIR\runtime\python311.dll" a
    FileClose $0
    IfErrors 0 stopped
    MessageBox MB_RETRYCANCEL "Rollbook is running. Press Quit on its page, and then Retry.$\n$\n\
        If you closed the page, start Rollbook to get it back." /SD IDCANCEL IDRETRY check
    SetErrorLevel 2
    Quit
stopped:
    RMDir /r "$INSTDIR\runtime"
    RMDir /r "$INSTDIR\licences"
removed:
!macroend

Section
    !insertmacro RemoveProgram
    SetOutPath "$INSTDIR"
    File /r "${APP}/*"
    WriteUninstaller "$INSTDIR\Uninstall.exe"
    CreateShortcut "$SMPROGRAMS\Rollbook.lnk" "${START}"
    WriteRegStr HKCU "${ENTRY}" DisplayName "Rollbook"
    WriteRegStr HKCU "${ENTRY}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${ENTRY}" DisplayIcon "${START}"
    WriteRegStr HKCU "${ENTRY}" InstallLocation "$INSTDIR"
    WriteRegStr HKCU "${ENTRY}" UninstallString '"$INSTDIR\Uninstall.exe"'
    WriteRegDWORD HKCU "${ENTRY}" NoModify 1
    WriteRegDWORD HKCU "${ENTRY}" NoRepair 1
SectionEnd

Section Uninstall
    !insertmacro RemoveProgram
    Delete "${START}"
    Delete "$INSTDIR\rollbook.cmd"
    Delete "$INSTDIR\README.txt"
    Delete "$INSTDIR\Uninstall.exe"
    RMDir "$INSTDIR"
    Delete "$SMPROGRAMS\Rollbook.lnk"
    DeleteRegKey HKCU "${ENTRY}"
SectionEnd
