package config

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	namesKey     = "profile_names"
	maxNameChars = 32
)

func storeName(s *Settings, value string) error {
	profile, name := splitName(value)
	if name == "" {
		return fmt.Errorf(`%q must be a profile's id and its name, as in "k3f9 work"`, value)
	}
	for other, taken := range s.Names {
		if other != profile && strings.EqualFold(taken, name) {
			return fmt.Errorf("two profiles are named %q; give one of them another name", name)
		}
	}
	if s.Names == nil {
		s.Names = map[string]string{}
	}
	s.Names[profile] = name
	return CheckName(name)
}

func splitName(item string) (profile, name string) {
	profile, name, _ = strings.Cut(strings.TrimSpace(item), " ")
	return strings.ToLower(profile), strings.TrimSpace(name)
}

// CheckName refuses a profile's name that would need quoting in a shell or in a list of pages.
func CheckName(name string) error {
	unfit := func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit) && r != '-' && r != '_'
	}
	if name == "" || utf8.RuneCountInString(name) > maxNameChars || strings.ContainsFunc(name, unfit) {
		return fmt.Errorf("%q is not a name; use up to %d letters, digits, - and _", name, maxNameChars)
	}
	return nil
}

// SetName names a browser profile, in place of any name it had.
func SetName(path, profile, name string) error {
	return edit(path, func(f file) error {
		for _, item := range f.list(namesKey) {
			if other, taken := splitName(item); other != profile && strings.EqualFold(taken, name) {
				return declined{fmt.Errorf("the profile %s is named %q already; `nmhost name --remove %s` frees the name", other, taken, taken)}
			}
		}
		if err := f.remove(namesKey, func(item string) bool { id, _ := splitName(item); return id == profile }); err != nil {
			return err
		}
		return f.add(namesKey, profile+" "+name)
	})
}

// RemoveName takes a name away from the profile that has it.
func RemoveName(path, name string) error {
	has := func(item string) bool { _, its := splitName(item); return strings.EqualFold(its, name) }
	return edit(path, func(f file) error {
		if !slices.ContainsFunc(f.list(namesKey), has) {
			return declined{fmt.Errorf("no profile is named %q; `nmhost config get %s` lists the names", name, namesKey)}
		}
		return f.remove(namesKey, has)
	})
}
