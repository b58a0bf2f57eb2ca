package nudge

import (
	"slices"
	"strings"
	"unicode"
)

// openings start an offer to do more work.
var openings = []string{
	"want me to", "like me to", "need me to", "prefer me to", "should i", "shall i", "shall we",
	"should we continue", "should we proceed",
}

// weighty words make a question one for the user: it gives a choice, or asks leave for what is hard to undo.
var weighty = []string{
	"or", "which", "what", "where", "how", "when", "who",
	"commit", "push", "merge", "rebase", "reset", "revert", "discard", "delete", "remove", "drop", "wipe",
	"overwrite", "deploy", "publish", "release", "send", "production",
}

// vagueOffer reports whether a message ends by asking if the agent should go on.
func vagueOffer(message string) bool {
	question, ok := closingQuestion(strings.ToLower(message))
	if !ok {
		return false
	}
	words := strings.FieldsFunc(question, func(r rune) bool { return !unicode.IsLetter(r) })
	text := " " + strings.Join(words, " ") + " "
	return slices.ContainsFunc(openings, func(opening string) bool { return strings.Contains(text, " "+opening+" ") }) &&
		!slices.ContainsFunc(words, func(word string) bool { return slices.Contains(weighty, word) })
}

// closingQuestion returns the question that a message ends on. A short tail such as "Just say so." may follow.
func closingQuestion(message string) (string, bool) {
	const longestTail = 40
	message = strings.TrimSpace(message)
	line := message[strings.LastIndexByte(message, '\n')+1:]
	end := strings.LastIndexByte(line, '?')
	if end < 0 || len(line)-end > longestTail || strings.HasPrefix(line, ">") {
		return "", false
	}
	question := line[:end]
	if strings.Count(question, "`")%2 == 1 || strings.Count(question, `"`)%2 == 1 || strings.HasPrefix(line[end+1:], "”") {
		return "", false // quoted, not asked
	}
	start := max(strings.LastIndex(question, ". "), strings.LastIndex(question, "! "))
	return question[start+1:], true
}
