#!/bin/bash
# An agent that herdr does not know: it asks first, then takes one line for each message.
echo "$*" > args
printf 'Use this folder? (y/n) '
read -r answer
echo "$answer" > answer
while printf 'toy> ' && read -r line; do
  file=${line#*in the file }
  cat "${file%% .*}" >> messages
  printf 'toy did it\nSTATUS: done\n' > "$HERD_REPORT_PATH"
  echo finished
done
