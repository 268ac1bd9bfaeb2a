# usage: awk -f manuals.awk PROGRAM VERSION SHARE
# Writes a program's man page and its completion for bash, zsh and fish under SHARE. It reads what the program and each
# of its commands say to --help, so they cannot drift from the arguments that are declared.

BEGIN {
  path = ARGV[1]; version = ARGV[2]; share = ARGV[3]
  program = path; sub(/.*\//, "", program); commands = 0
  # Command 0 is the program itself. Item i of command c has names[c, i], value[c, i], help[c, i] and heading[c, i].
  for (c = 0; c <= commands; ++c) read_help(c)
  write_bash(share "/bash-completion/completions/" program)
  write_zsh(share "/zsh/site-functions/_" program)
  write_fish(share "/fish/vendor_completions.d/" program ".fish")
  write_man(share "/man/man1/" program ".1")
  exit
}

function trim(text) { gsub(/^ +| +$/, "", text); return text }
function replace(text, old, new,    at, done) {
  for (done = ""; at = index(text, old); text = substr(text, at + length(old))) done = done substr(text, 1, at - 1) new
  return done text
}
function quoted(text) { return "'" replace(text, "'", "'\\''") "'" }

function read_help(c,    shell, line, section, in_item, past_usage) {
  shell = quoted(path) " " command[c] " --help"
  while ((shell | getline line) > 0) {
    if (line ~ /^ *$/) {
      in_item = 0; past_usage = usage[c] != ""
    } else if (past_usage && line ~ /^[A-Z][A-Za-z -]*:?$/) {
      sub(/:$/, "", line)
      section = line == "POSITIONALS" ? "Arguments" : line == "OPTIONS" ? "Options" : line
    } else if (line ~ /^Usage: / || index(line, program " ") == 1) {
      sub(/^Usage: /, "", line); usage[c] = line
    } else if (line !~ /^ /) {
      if (!past_usage) summary[c] = trim(summary[c] " " line)
    } else if (line ~ /^            /) {
      if (in_item) help[c, items[c]] = trim(help[c, items[c]] " " trim(line))
    } else if (line ~ /^ +-/ || section != "") {
      add_item(c, line, section); in_item = 1
    } else if (c == 0 && match(line, /^  [a-z][a-z ]* [A-Z]/)) {
      command[++commands] = trim(substr(line, 1, RLENGTH - 1))
    }
  }
  if (close(shell) != 0 || !items[c] && (c > 0 || !commands)) { print "cannot read " shell > "/dev/stderr"; exit 1 }
}

# The help follows two spaces, or in CLI11's layout starts in column 31.
function add_item(c, line, section,    i, head, count, words, w) {
  i = ++items[c]; heading[c, i] = section
  if (c > 0 && substr(line, 30, 2) ~ /^ [^ ]$/ && line !~ / $/) line = substr(line, 1, 30) " " substr(line, 31)
  line = trim(line); sub(/,  +-/, ", -", line)
  head = match(line, /  +/) ? substr(line, 1, RSTART - 1) : line
  help[c, i] = trim(substr(line, length(head) + 1)); shown[c, i] = head
  count = split(head, words, /,? /)
  for (w = 1; w <= count; ++w) {
    if (words[w] !~ /^-/) {
      if (names[c, i] != "") value[c, i] = words[w]
    } else {
      # Without a value that is joined to the flag. A placeholder inside it makes it a family, which is not completed.
      sub(/[[<].*/, "", words[w]); sub(/=.*/, "=", words[w]); sub(/[A-Z][A-Z][A-Z][A-Z]$/, "", words[w])
      if (words[w] !~ /[A-Z][A-Z][A-Z]/) names[c, i] = trim(names[c, i] " " words[w])
    }
  }
}

function choices(text) { return text ~ /^[a-z0-9|]+$/ && index(text, "|") ? replace(text, "|", " ") : "" }
function takes_file(text) { return text ~ /FILE|FOLDER|DIR|file|dir/ }

function roff(text) { return "\\&" replace(replace(replace(text, "\\", "\\e"), "-", "\\-"), "`", "\\(ga") }

function write_man(out,    c, i) {
  print ".TH " toupper(program) " 1 \"\" \"Sheen " version "\"\n.SH NAME" > out
  print program " \\- " (summary[0] != "" ? roff(summary[0]) : "compile, optimise and run shaders") > out
  print ".SH SYNOPSIS\n" roff(usage[0]) > out
  for (c = 0; c <= commands; ++c) {
    if (c > 0) print ".SH \"" toupper(program " " command[c]) "\"\n.B " roff(usage[c]) "\n.PP\n" roff(summary[c]) > out
    for (i = 1; i <= items[c]; ++i) {
      if (heading[c, i] != "" && heading[c, i] != heading[c, i - 1]) print (c > 0 ? ".SS " heading[c, i] : ".SH " toupper(heading[c, i])) > out
      print ".TP\n.B " roff(shown[c, i]) "\n" roff(help[c, i]) > out
    }
  }
  print ".SH \"SEE ALSO\"\nThe manual is in\n.IR share/doc/sheen/docs ." > out
}

# The words that may follow `prefix` on the way to a command.
function next_words(prefix,    c, word, words) {
  for (c = 1; c <= commands; ++c) {
    if (prefix != "" && index(command[c], prefix " ") != 1) continue
    word = substr(command[c], prefix == "" ? 1 : length(prefix) + 2); sub(/ .*/, "", word)
    if (!index(words " ", " " word " ")) words = words " " word
  }
  return trim(words)
}
# The first word of a command of two, at the first such command.
function group(c,    word) {
  word = command[c]
  return sub(/ .*/, "", word) && index(command[c - 1], word " ") != 1 ? word : ""
}

function write_bash(out,    name, c, i, flags) {
  name = "_" replace(program, "-", "_")
  print name "() {\n  local current=${COMP_WORDS[COMP_CWORD]} words=\n  case \"${COMP_WORDS[*]:1:COMP_CWORD-1} \" in" > out
  if (commands) print "    ' ') words=" quoted(next_words("") " --help --version") " ;;" > out
  for (c = commands > 0; c <= commands; ++c) {
    if (group(c) != "") print "    " quoted(group(c) " ") ") words=" quoted(next_words(group(c))) " ;;" > out
    flags = ""
    for (i = 1; i <= items[c]; ++i) {
      flags = flags " " names[c, i]
      if (choices(value[c, i]) != "")
        print "    " quoted(command[c]) "*" quoted(names[c, i] " ") ") words=" quoted(choices(value[c, i])) " ;;" > out
    }
    print "    " quoted(command[c]) "*) [[ $current == -* ]] && words=" quoted(trim(flags)) " ;;" > out
  }
  print "  esac\n  mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$current\")" > out
  print "  if [[ ${COMPREPLY[*]} == *= ]]; then compopt -o nospace; fi\n}" > out
  print "complete -o default -F " name " " program > out
}

function write_zsh(out,    c, i, count, flags, f, action, text) {
  print "#compdef " program "\n\ncase \"${words[2,CURRENT-1]} \" in" > out
  if (commands) print "  ' ') compadd " next_words("") " ;;" > out
  for (c = commands > 0; c <= commands; ++c) {
    if (group(c) != "") print "  " quoted(group(c) " ") ") compadd " next_words(group(c)) " ;;" > out
    count = split(command[c], flags, " ")
    print "  " quoted(command[c]) "*)\n    shift " count " words; (( CURRENT -= " count " ))\n    _arguments \\" > out
    for (i = 1; i <= items[c]; ++i) {
      action = choices(value[c, i]) != "" ? "(" choices(value[c, i]) ")" : takes_file(shown[c, i]) ? "_files" : " "
      text = "[" replace(replace(help[c, i], "[", "\\["), "]", "\\]") "]"
      count = split(names[c, i], flags, " ")
      for (f = 1; f <= count; ++f) {
        if (flags[f] ~ /=$/) flags[f] = flags[f] "-"
        print "      " quoted("*" flags[f] text (value[c, i] != "" || flags[f] ~ /=-$/ ? ":value:" action : "")) " \\" > out
      }
    }
    print "      '*:file:_files' ;;" > out
  }
  print "esac" > out
}

function fish(text) { return "'" replace(replace(text, "\\", "\\\\"), "'", "\\'") "'" }

function write_fish(out,    c, i, count, words, w, start, line) {
  for (c = commands > 0; c <= commands; ++c) {
    start = "complete -c " program
    count = split(command[c], words, " ")
    for (w = 1; w <= count; ++w) {
      line = start " -f -n " fish(w == 1 ? "__fish_use_subcommand" : "not __fish_seen_subcommand_from " next_words(words[1]))
      if (w == count) print line " -a " words[w] " -d " fish(summary[c]) > out
      else if (group(c) != "") print line " -a " words[w] > out
      start = start " -n " fish("__fish_seen_subcommand_from " words[w])
    }
    for (i = 1; i <= items[c]; ++i) {
      if (!(count = split(names[c, i], words, " "))) continue
      line = start
      for (w = 1; w <= count; ++w) {
        sub(/=$/, "", words[w])
        line = line (sub(/^--/, "", words[w]) ? " -l " : sub(/^-/, "", words[w]) && length(words[w]) == 1 ? " -s " : " -o ") fish(words[w])
      }
      if (choices(value[c, i]) != "") line = line " -x -a " fish(choices(value[c, i]))
      else if (value[c, i] != "") line = line (takes_file(value[c, i]) ? " -r" : " -x")
      print line " -d " fish(help[c, i]) > out
    }
  }
}
