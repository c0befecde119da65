#!/bin/sh
# Installs TeX where it is missing and apt can do so; otherwise says what to run. It never fails,
# since the figures and tables can be built without TeX.
command -v latexmk >/dev/null && kpsewhich booktabs.sty cleveref.sty lmodern.sty >/dev/null && exit 0

install="apt-get install -y --no-install-recommends texlive-latex-extra texlive-science lmodern latexmk"
if command -v apt-get >/dev/null; then
    [ "$(id -u)" = 0 ] && sudo="" || sudo="sudo "
    echo "TeX is missing. Installing it with: $sudo$install"
    $sudo apt-get update -qq
    $sudo env DEBIAN_FRONTEND=noninteractive $install -qq >/dev/null && exit 0
    command="sudo $install"
elif command -v brew >/dev/null; then
    command="brew install --cask mactex-no-gui"
elif command -v dnf >/dev/null; then
    command="sudo dnf install latexmk texlive-scheme-medium texlive-collection-latexextra"
elif command -v pacman >/dev/null; then
    command="sudo pacman -S texlive-binextra texlive-latexextra texlive-fontsrecommended"
else
    command="the installer from https://tug.org/texlive/"
fi
echo "TeX is missing, so the figures and tables will be built but not the PDF. To get it, run: $command"
