package flags

func auditFlags() []Flag {
	return []Flag{
		{Name: "max_glibc", Arity: One, Value: "VERSION", Help: "The newest glibc that a Linux library may need."},
	}
}
